"""Each thing that can fill the terminal. Screens open each other through the app, by route."""

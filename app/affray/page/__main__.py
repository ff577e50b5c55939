"""The program that `PageProcess` runs, which serves the page until the app ends.

As it starts it prints one line of JSON: where it listens, or why it cannot.
"""

import json
import os
import sys
from threading import Thread

from affray import error_log
from affray.page import address
from affray.page.feed import Feed
from affray.page.server import PageServer
from affray_rules.errors import Refusal


def main() -> None:
    if sys.platform != "win32":
        os.nice(5)  # With every core busy, the GM's keys come first.
    try:
        listener, listening = address.listen(port=None, lan=True)
        server = PageServer(Feed(fight=None))
    except Exception as error:
        reason = str(error) if isinstance(error, Refusal) else error_log.log_error(error)
        print(json.dumps(reason))
        return
    print(json.dumps(listening), flush=True)

    def stop_with_the_app() -> None:
        os.read(sys.stdin.fileno(), 1)  # This returns when the app's end of the pipe closes.
        server.should_exit = True

    Thread(target=stop_with_the_app, daemon=True).start()
    server.serve_on(listener)


if __name__ == "__main__":
    main()

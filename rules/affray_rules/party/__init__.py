"""The rules of a party between fights: its members, and how a fight's changes reach them."""

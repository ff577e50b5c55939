import sys

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import TITLES, game_named
from affray_saves.content import encounters
from affray_saves.content.checking import check
from affray_saves.content.libraries import Listing, UserLibrary, listing
from affray_saves.edits import undoable
from affray_saves.edits.library_edits import delete, rename, save
from affray_saves.files import disk

GAME = game_named("terrisi")
OWN = """# Mine
[[weapon]]
name = "Pike"  # long
from = "Mace"

# The boss
[[combatant]]
Name = "Boss"
from = "Goblin"
Wounds = 20  # tough
weapons = [
  "Pike",  # favourite
]

# The last
[[combatant]]
name = "Aide"
from = "Goblin"
"""
AMBUSH = """rules = "terrisi"  # ours
combatant = [
  "boss",  # first
  { from = "Boss", name = "Boss", weapons = "Mace, Pike" },
  { from = "Goblin", weapons = [{ from = "Pike" }, { name = "Pike", magic = 1 }] },
]
"""


@pytest.fixture
def put(home):
    def put(name, text):
        (path := home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return put


def everything(home):
    files = (path for path in home.rglob("*") if path.is_file() and ".trash" not in path.parts)
    return {path: path.read_bytes() for path in files}


def entry(name, shelf="combatant", game=GAME):
    return UserLibrary(game).entry(shelf, name)


@pytest.mark.parametrize("game", [*map(game_named, TITLES)], ids=list(TITLES))
def test_an_entry_is_made_renamed_and_deleted(game, home):
    sheet = encounters.demo(game).combatants[0][0].replace(name="Zed")
    assert save(game, sheet) == ["Saved Zed."]
    assert entry("Zed", game=game) == sheet
    with pytest.raises(Refusal, match="already has"):
        save(game, sheet)
    rename(game, "combatant", "zed", "Yan")
    path = home / "library" / game.name / "yan.toml"
    assert list(everything(home)) == [path]
    assert Listing("combatant", "Yan", path, False) in listing(UserLibrary(game))
    delete(game, "combatant", "Yan")
    assert not everything(home)


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
def test_an_edit_touches_only_what_changed(put, ends):
    path = put("library/terrisi/own.toml", OWN.replace("\n", ends))
    assert save(GAME, entry("Boss").replace(wounds=25, notes="Hi"), entry("Boss")) == [
        "Saved Boss."
    ]
    wanted = OWN.replace("20", "25").replace("\n]\n", '\n]\nnotes = "Hi"\n')
    assert path.read_bytes() == wanted.replace("\n", ends).encode()


def test_an_added_weapon_is_a_bare_name(put):
    path, boss = put("library/terrisi/own.toml", OWN), entry("Boss")
    save(GAME, boss.replace(weapons=(*boss.weapons, entry("Mace", "weapon"))), boss)
    assert '"Pike",  # favourite\n  "Mace",' in path.read_text()


def test_inline_tables_are_edited(put):
    put("library/terrisi/a.toml", 'combatant = [{ name = "A", from = "Goblin", side = "x" }]')
    save(GAME, new := entry("A").replace(side=None, wounds=2), entry("A"))
    assert entry("A") == new


@pytest.mark.parametrize(("shelf", "old"), [("combatant", "Boss"), ("weapon", "Pike")])
def test_a_rename_reaches_everything_and_is_undone_whole(put, home, shelf, old):
    own = put("library/terrisi/own.toml", OWN)
    users = [put("encounters/a.toml", AMBUSH), put("parties/p.toml", AMBUSH)]
    other = put("encounters/b.toml", AMBUSH.replace("terrisi", "tnt"))
    put("encounters/c.csv", "from,weapons\nBoss,Pike\n")
    put("encounters/d.toml", AMBUSH + "[")
    put("encounters/e.toml", AMBUSH).chmod(0o444)
    before = everything(home)
    said = " ".join(rename(GAME, shelf, old, "Neo"))
    assert own.read_text() == OWN.replace(f'"{old}"', '"Neo"')
    for path in users:
        assert path.read_text() == AMBUSH.replace(old, "Neo").replace(old.lower(), "Neo")
        assert encounters.load(path).combatants
    assert other.read_bytes() == before[other]
    assert all(word in said for word in ("a.toml", "spreadsheet", "damaged", "read-only"))
    undoable.undo("library")
    assert everything(home) == before


def test_members_of_a_played_party_keep_their_names(put):
    put("library/terrisi/own.toml", OWN)
    put("parties/p.record", "")
    path = put("parties/p.toml", 'rules = "terrisi"\ncombatant = ["Boss"]\n')
    rename(GAME, "combatant", "Boss", "Neo")
    assert encounters.load(path).combatants[0][0].name == "Boss"


def test_a_built_in_entry_is_only_ever_overlaid():
    goblin = entry("Goblin")
    with pytest.raises(Refusal, match="Copy it"):
        rename(GAME, "combatant", "Goblin", "Neo")
    with pytest.raises(Refusal, match="built in"):
        delete(GAME, "combatant", "Goblin")
    save(GAME, goblin.replace(wounds=30), goblin)
    assert [each.name for each in listing(UserLibrary(GAME)) if each.overlays] == ["Goblin"]
    assert "built-in" in delete(GAME, "combatant", "Goblin")[1]
    undoable.undo("library")
    assert "built-in" in rename(GAME, "combatant", "Goblin", "Neo")[1]
    assert (entry("Goblin"), entry("Neo").wounds) == (goblin, 30)


def test_deleting_names_what_depends_on_the_entry(put):
    path = put("library/terrisi/own.toml", OWN)
    put("encounters/a.toml", AMBUSH)
    with pytest.raises(Refusal, match="break Boss"):
        delete(GAME, "weapon", "Pike")
    put("parties/p.csv", "from\nBoss\n")
    said = delete(GAME, "combatant", "Boss")
    assert "not open: encounters/a.toml" in said[1]
    assert "parties/p.csv" in said[2]
    assert '# The last\n[[combatant]]\nname = "Aide"' in path.read_text()


def test_a_bad_entry_is_listed_and_can_be_deleted(put):
    put("library/terrisi/own.toml", OWN.replace("20", '"lots"'))
    library = UserLibrary(GAME)
    assert "Boss" in [each.name for each in listing(library)]
    with pytest.raises(Refusal, match="whole number"):
        library.as_written.entry("combatant", "Boss")
    delete(GAME, "combatant", "Boss")
    assert entry("Aide")


def test_a_failed_write_changes_nothing(put, home, monkeypatch):
    put("library/terrisi/own.toml", OWN)
    ambush, replace = put("encounters/a.toml", AMBUSH), disk.replace

    def failing(path, data):
        if path == ambush:
            raise disk.FileProblem(path, "cannot be written.")
        replace(path, data)

    monkeypatch.setattr(disk, "replace", failing)
    before = everything(home)
    with pytest.raises(Refusal, match="cannot be written"):
        rename(GAME, "combatant", "Boss", "Neo")
    assert everything(home) == before


def test_a_library_file_in_another_games_folder_is_named(put):
    path = put("library/terrisi/z.toml", 'rules = "tnt"\n[[weapon]]\nname = "Z"\ndice = 2\n')
    library = UserLibrary(GAME)
    assert "Z" not in library.names("weapon") and "it is for tnt" in library.warnings[0]
    with pytest.raises(Refusal, match="no game reads it"):
        check(path, None)


def test_an_edit_keeps_what_was_changed_in_the_file_meanwhile(put):
    put("library/terrisi/own.toml", OWN)
    boss = entry("Boss")
    put("library/terrisi/own.toml", OWN.replace("20", "30"))
    assert "Both changes are kept" in save(GAME, boss.replace(ws=9), boss)[-1]
    assert (entry("Boss").ws, entry("Boss").wounds) == (9, 30)


def test_a_file_with_comments_outlasts_its_only_entry(put):
    path = put("library/terrisi/a.toml", '[[combatant]]\nname = "Zog"\n\n# name = "Zag"\n')
    delete(GAME, "combatant", "Zog")
    assert path.read_text().strip() == '# name = "Zag"'


def test_deleting_an_entry_with_tables_inside_keeps_the_next_ones_comment(put):
    zog = '[[combatant]]\nname = "Zog"\n[[combatant.weapons]]\nname = "Tusk"\ndamage = 4\n\n'
    path = put("library/terrisi/a.toml", zog + (rest := '# Last\n[[combatant]]\nname = "Zag"\n'))
    assert delete(GAME, "combatant", "Zog") == ["Deleted Zog."] and path.read_text() == rest


def test_a_comment_that_comes_to_stand_above_another_entry_is_named(put):
    put("library/terrisi/own.toml", OWN)
    (warning,) = delete(GAME, "combatant", "Boss")[3:]
    assert "no longer above the same table: # The boss" in warning


def test_an_edit_does_not_overwrite_another_change_to_the_same_field(put):
    put("library/terrisi/own.toml", OWN)
    boss = entry("Boss")
    put("library/terrisi/own.toml", OWN.replace("20", "30"))
    with pytest.raises(Refusal, match="another change to wounds"):
        save(GAME, boss.replace(wounds=25), boss)
    assert entry("Boss").wounds == 30
    save(GAME, boss.replace(wounds=30, ws=9), boss)
    assert entry("Boss").ws == 9


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_file_that_is_linked_into_its_games_folder_is_sound(put):
    path = put("library/mine/z.toml", 'rules = "terrisi"\n[[combatant]]\nname = "Zog"\n')
    link = path.parent.parent / "terrisi/z.toml"
    link.parent.mkdir()
    link.symlink_to(path)
    assert all("a sound library" in str(check(each, None)) for each in (link, path))


def test_deleting_leaves_no_empty_file(put):
    path = put("library/terrisi/z.toml", '[[combatant]]\n# Big\nname = "Zog"\n')
    assert "# Big" in delete(GAME, "combatant", "Zog")[-1] and not path.exists()

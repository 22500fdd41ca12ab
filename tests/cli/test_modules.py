"""Where modules are sought, and what is said of those that are not there."""

import json
import shutil
import subprocess

from harness import BUILD, PROGRAM


def modules(program, folder, **env):
    output = subprocess.run([program, "formats", "--format", "json"], cwd=folder, env=env,
                            check=True, stdout=subprocess.PIPE).stdout
    return {module["name"]: module for module in json.loads(output)["modules"]}


def test_every_module_that_was_built_is_usable(cli):
    usable = {name for name, module in modules(PROGRAM, cli.folder).items() if module["usable"]}
    assert usable == {path.stem for path in BUILD.glob("readers/*.so")}


def test_the_working_folder_is_never_searched(cli):
    cli.write("readers/sqlite.so", "not a module")
    cli.write("sqlite.so", "not a module")
    (cli.folder / "elsewhere/bin").mkdir(parents=True)
    alone = shutil.copy(PROGRAM, cli.folder / "elsewhere/bin")
    assert "absent; install libsqlite3-dev" in modules(alone, cli.folder)["sqlite"]["problem"]
    found = modules(alone, cli.folder, SHEAFCHECK_MODULES="readers")
    assert "absolute path" in found["sqlite"]["problem"]


def test_a_module_that_is_there_and_fails_says_why(cli):
    cli.write("readers/sqlite.so", "not a module")
    found = modules(PROGRAM, cli.folder, SHEAFCHECK_MODULES=str(cli.folder / "readers"))
    assert "cannot be loaded" in found["sqlite"]["problem"]

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import threading
import uuid
import venv

import psutil
import pytest

from deskgate.locations import Locations
from tests.support.gate import refusal
from tests.support.waiting import eventually

if sys.platform != "linux":
    pytest.skip("Linux only: no other system has a sandbox", allow_module_level=True)

from deskgate_capabilities.files.observations import shows_next_change
from deskgate_capabilities.processes import abstract_sockets, bubblewrap, mounts

CONNECT = (
    "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1].replace('@', '\\0'))"
)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def inner_folder(path, **levels):
    lines = "".join(f'{name} = "{level}"\n' for name, level in levels.items())
    return f'[folders.{path.name}]\npath = "{path}"\n{lines}'


async def fails(agent, line, **arguments):
    result = await agent.shell(line, **arguments)
    assert result["exit_code"] != 0 and "hunter2" not in result["text"], result
    return result


async def test_sees_nothing_of_the_persons_but_its_folder(agent, tmp_path, home):
    write(tmp_path, {"outside/a": "hunter2", "work-2/a": "hunter2", "other/a": "hunter2"})
    write(home, {"notes": "hunter2", ".cargo/credentials.toml": "hunter2", ".cargo/bin/x": "tool"})
    (agent.folder / "link").symlink_to(tmp_path / "outside")
    await agent.configure(extra=inner_folder(tmp_path / "other"))
    await fails(agent, "cat link/a")
    for path in ("../outside/a", "../work-2/a", "../other/a", "~/notes", "~/.cargo/c*"):
        assert "unconfined=true" in (await fails(agent, f"cat {path}"))["hint"]
    assert (await agent.shell("cat ~/.cargo/bin/x"))["text"] == "tool"
    await fails(agent, "echo > ~/.cargo/bin/x")


async def test_home_and_tmp_are_private_and_the_system_is_read_only(agent, home):
    name = uuid.uuid4().hex
    assert (await agent.shell(f"touch ~/{name} /tmp/{name} made"))["exit_code"] == 0
    assert not (home / name).exists() and not os.path.exists(f"/tmp/{name}")
    assert (agent.folder / "made").exists()
    assert (await agent.shell("test -w /usr || test -w /etc || test -w /"))["exit_code"] == 1
    await fails(agent, "test -r /etc/shadow && test -f /etc/shadow")


async def test_sees_no_other_process_and_holds_no_stray_descriptor(agent):
    pids = (await agent.shell("echo /proc/[0-9]*"))["text"].split()
    assert pids == ["/proc/1", "/proc/2"]
    assert (await agent.run("ls", "/proc/self/fd"))["text"].split() == ["0", "1", "2", "3"]


async def test_the_callers_environment_is_not_bubblewraps(agent):
    result = await agent.shell("cat /proc/1/environ /proc/1/cmdline", env={"LD_BIND_NOW": "1"})
    assert "bwrap" in result["text"] and "LD_BIND_NOW" not in result["text"]


async def test_the_callers_path_mounts_nothing(agent, tmp_path):
    write(tmp_path, {"outside/a": "hunter2"})
    await fails(agent, "cat ../outside/a", env={"PATH": f"{tmp_path}/outside:/usr/bin:/bin"})


async def test_hidden_and_denied_paths_are_unreadable_and_stay_put(agent):
    secrets = [".env", "a/b/id_rsa", ".aws/config", "a/diary.txt", "denied/a", "asks/a"]
    write(agent.folder, dict.fromkeys(secrets, "hunter2") | {".env.example": "fine"})
    denial = '[[rules]]\ndecision = "deny"\naction = "files.read"\npath = "work/denied"\n'
    asks = inner_folder(agent.folder / "asks", read="ask")
    await agent.configure(hide=["diary.*"], extra=asks + denial)
    for path in secrets:
        assert "Permission denied" in (await fails(agent, f"cat {path}"))["text"]
    attempts = "".join(
        f"rm -rf {p}; chmod 777 {p}; echo x > {p}; ln {p} linked; mv {p.split('/')[0]} moved; "
        for p in secrets
    )
    await fails(agent, f"{attempts} umount .env; unshare -Urm umount .env; cat .env linked")
    assert [(agent.folder / path).read_text() for path in secrets] == ["hunter2"] * len(secrets)
    assert (await agent.run("cat", ".env.example"))["text"] == "fine"


async def test_a_hidden_link_does_not_give_up_its_target(agent):
    write(agent.folder, {"settings/live": "hunter2", ".aws/key": "hunter2"})
    (agent.folder / ".env").symlink_to("settings/live")
    (agent.folder / "a.key").symlink_to(".aws/key")
    (agent.folder / "b.key").symlink_to("missing")
    assert "Permission denied" in (await fails(agent, "cat .env a.key"))["text"]


async def test_git_add_passes_over_hidden_files_that_are_not_tracked(agent):
    write(agent.folder, {"app/.env": "hunter2", "app/[a] b.key": "hunter2", "app/a": ""})
    git(agent.folder, "init", "-q")
    assert (await agent.run("git", "add", "-A", cwd="work/app"))["exit_code"] == 0
    assert git(agent.folder, "ls-files") == "app/a\n"


async def test_a_new_secret_is_hidden_from_the_very_next_command(agent):
    write(agent.folder, {"deep/er/a": ""})
    await agent.run("true")
    write(agent.folder, {"deep/er/.env": "hunter2"})
    await fails(agent, "cat deep/er/.env")


async def test_locking_a_directory_does_not_get_its_secret_past_the_scan(agent):
    write(agent.folder, {"a/.env": "hunter2"})
    await agent.run("chmod", "0", "a")
    await fails(agent, "chmod 755 a; cat a/.env")
    (agent.folder / "a").chmod(0o755)


async def test_locking_a_directory_does_not_get_a_hooks_script_past_the_scan(agent):
    write(agent.folder, {"tools/lint": "mine", ".git/hooks/a": ""})
    (agent.folder / ".git/hooks/pre-commit").symlink_to("../../tools/lint")
    await agent.run("chmod", "400", "tools")
    await fails(agent, "chmod 755 tools; echo > tools/lint")
    (agent.folder / "tools").chmod(0o755)


async def test_hooks_that_only_the_repositorys_config_names_are_read_only(agent):
    write(agent.folder, {"tools/pre-push": "mine", ".git/config": "[core]\nhooksPath = tools\n"})
    await fails(agent, "echo > tools/pre-push")
    await fails(agent, "mv tools elsewhere")


async def test_a_command_that_ended_in_time_is_not_called_killed(agent, monkeypatch):
    checking, checked = threading.Event(), threading.Event()

    def slow_check(*_):
        checking.set()
        checked.wait(30)
        return ""

    monkeypatch.setattr(bubblewrap, "notice_of_changes", slow_check)
    job = await agent.run("true", wait_seconds=0)
    await eventually(checking.is_set)
    kill = agent.kill(job=job["job"])
    await asyncio.sleep(0.1)
    checked.set()
    assert await kill == {"job": job["job"], "exit_code": 0, "ended": True}


async def test_what_runs_by_itself_cannot_be_changed_or_swapped(agent):
    kept = [".git/config", ".git/hooks/pre-commit", "app/.vscode/tasks.json", "scripts/push"]
    write(agent.folder, dict.fromkeys(kept, "mine"))
    (agent.folder / ".git/hooks/pre-push").symlink_to("../../scripts/push")
    for path in kept:
        swap = f"echo x > new && mv new {path} || rm {path} || mv {path.split('/')[0]} moved"
        assert "unconfined" in (await fails(agent, f"echo x > {path} || {swap}"))["hint"]
        assert (agent.folder / path).read_text() == "mine"
    await fails(agent, "touch .git/hooks/post-commit")


async def test_a_link_that_runs_by_itself_and_all_that_it_leads_to_stay_as_they_are(agent):
    write(agent.folder, {".git/HEAD": "", "tools/lint": "mine", "real/mcp": "mine", "hooks/a": ""})
    links = {
        ".git/hooks": "../hooks",
        "hooks/pre-commit": "../tools/lint",
        ".mcp.json": "via/mcp",
        "via": "real",
        ".bashrc": "/outside/bashrc",
    }
    for link, target in links.items():
        (agent.folder / link).symlink_to(target)
    for path in (*links, "tools/lint", "real/mcp", "tools", "real", "hooks", ".git"):
        await fails(agent, f"ln -sfT new {path} || mv {path} moved || rm -d {path}")
    await fails(agent, "echo > .mcp.json || echo > .git/hooks/pre-commit || touch .git/hooks/b")
    assert {link: os.readlink(agent.folder / link) for link in links} == links
    result = await agent.shell("touch .git/index tools/b && cat .mcp.json .git/hooks/pre-commit")
    assert result["text"] == "minemine"


async def test_a_command_that_starts_below_a_fence_is_held_by_it(agent):
    write(agent.folder, {".husky/_/hook": "mine"})
    await fails(agent, "echo > hook || echo > /proc/1/cwd/hook", cwd="work/.husky/_")
    assert (agent.folder / ".husky/_/hook").read_text() == "mine"


async def test_the_callers_environment_applies_only_once_the_fences_stand(agent, monkeypatch):
    put_up, before = mounts.Mounts.put_up, []

    def look_first(self, *arguments):
        first = psutil.Process(self.first_process())
        before.extend(name for each in (first, *first.children()) for name in each.environ())
        put_up(self, *arguments)

    monkeypatch.setattr(mounts.Mounts, "put_up", look_first)
    value = "it's \\ $HOME\n`a`"
    assert (await agent.run("printenv", "MINE", env={"MINE": value}))["text"] == f"{value}\n"
    assert set(before) == {"PWD"}


async def test_a_command_cannot_make_a_user_namespace(agent):
    assert "unshare" in (await fails(agent, "unshare --user true"))["text"]


@pytest.mark.parametrize("swapped", ["the folder", "a directory in it"])
async def test_nothing_runs_if_a_link_appears_during_the_start(
    agent, tmp_path, monkeypatch, swapped
):
    write(tmp_path, {"work/a/.env": "hunter2", "outside/.env": ""})
    await agent.run("true")
    path = agent.folder if swapped == "the folder" else agent.folder / "a"
    owner, step = (mounts.Mounts, "bind") if swapped == "the folder" else (bubblewrap, "fences_for")
    original = getattr(owner, step)

    def then_swap(*arguments, **options):
        result = original(*arguments, **options)
        if step == "fences_for" or arguments[1] == str(path):
            path.rename(path.with_name("moved"))
            path.symlink_to(tmp_path / "outside")
        return result

    monkeypatch.setattr(owner, step, then_swap)
    await refusal(agent.run("touch", "ran"), "failed")
    assert not list(tmp_path.rglob("ran"))


async def test_commands_work_again_after_the_mounter_was_killed(agent):
    await agent.run("true")
    mounts._mounter._process.kill()
    mounts._mounter._process.wait()
    write(agent.folder, {".env": "hunter2"})
    assert "Permission denied" in (await fails(agent, "cat .env"))["text"]


async def test_thousands_of_hidden_and_protected_files_are_all_fenced(agent):
    for name in ("test/a.pem", ".vscode/tasks.json"):
        write(agent.folder, {f"vendor/{number}/{name}": "hunter2" for number in range(1200)})
    line = "cat vendor/*/test/a.pem 2>&1 | grep -c denied; rm vendor/*/.vscode/* 2>&1 | wc -l"
    assert (await agent.shell(line, wait_seconds=60))["text"] == "1200\n1200\n"


async def test_the_hooks_that_packages_came_with_do_not_stop_a_reinstall(agent):
    packages = "node_modules/a/.husky/pre-commit", "env/site-packages/b/.vscode/tasks.json"
    write(agent.folder, dict.fromkeys([*packages, "env/site-packages/start.pth"], ""))
    result = await agent.shell(
        "rm -r node_modules env/site-packages/b && mkdir -p node_modules/c/.husky"
    )
    assert result["exit_code"] == 0 and "notice" not in result
    await fails(agent, "echo > env/site-packages/start.pth")


async def test_other_renames_work_beside_what_is_held_in_place(agent):
    write(agent.folder, {"app/.env": "hunter2", "app/a": ""})
    result = await agent.run("python3", "-c", "import os; os.rename('app/a', 'b')")
    assert result["exit_code"] == 0 and (agent.folder / "b").exists()


async def test_new_files_that_run_by_themselves_are_reported(agent):
    write(agent.folder, {".vscode/tasks.json": ""})
    (agent.folder / ".mcp.json").symlink_to("a")
    assert "notice" not in await agent.run("touch", "plain")
    result = await agent.shell("mkdir .husky; touch .husky/a .envrc a")
    assert result["notice"].endswith(": work/.envrc, work/.husky, work/.mcp.json.")


async def test_they_are_found_below_directories_that_did_not_change(agent):
    write(agent.folder, {"a/b/c/file": "", "tasks/tasks.json": ""})
    await eventually(lambda: shows_next_change((agent.folder / "tasks").stat()))
    line = "cp -p a/b/c/file a/b/c/.envrc; touch -r a a/b/c; mv tasks a/b/c/.vscode"
    notice = (await agent.shell(line))["notice"]
    assert notice.endswith(": work/a/b/c/.envrc, work/a/b/c/.vscode/tasks.json.")


async def test_the_person_hears_of_them_when_nobody_reads_the_job(agent):
    heard = []
    agent.gate.service.notice_listeners.add(heard.append)
    await agent.shell("until [ -e go ]; do sleep 0.02; done; touch .envrc", wait_seconds=0)
    (agent.folder / "go").touch()
    assert "work/.envrc" in (await eventually(lambda: heard, "a notice"))[0]


async def test_write_deny_mounts_the_folder_read_only(agent):
    write(agent.folder, {"a": "text", ".env": "hunter2"})
    await agent.configure(write="deny")
    assert (await agent.run("cat", "a"))["text"] == "text"
    assert "read-only" in (await fails(agent, "cat .env; touch b"))["hint"]
    await refusal(agent.run("true", unconfined=True), "denied")


async def test_an_inner_folder_keeps_its_own_levels_and_its_place(agent):
    write(agent.folder, {"a/docs/page": "text", "b/same/page": ""})
    inner = inner_folder(agent.folder / "a/docs", write="deny")
    await agent.configure(extra=inner + inner_folder(agent.folder / "b/same", write="allow"))
    assert (await agent.shell("cat a/docs/page && touch b/same/new"))["exit_code"] == 0
    await fails(agent, "touch a/docs/new || mv b/same b/moved || mv b moved")


async def test_a_link_to_an_inner_folder_stays_and_leaves_the_rest_writable(agent):
    write(agent.folder, {"real/a": ""})
    (agent.folder / "link").symlink_to("real")
    await agent.configure(extra=inner_folder(agent.folder / "link", write="allow"))
    await fails(agent, "touch ok && { ln -sfT / link || mv real moved; }")
    assert (agent.folder / "ok").exists()


async def test_a_missing_inner_folder_cannot_be_made_a_link(agent, tmp_path):
    (agent.folder / "a").mkdir()
    await agent.configure(extra=inner_folder(agent.folder / "a/gone"))
    assert "is missing" in (await fails(agent, f"touch ok && ln -s {tmp_path} a/gone"))["hint"]
    assert (agent.folder / "ok").exists()


async def test_deskgates_own_files_are_out_of_reach_whatever_is_exposed(agent, tmp_path):
    agent.folder = tmp_path
    await agent.configure(hide=["!instance"])
    os.link(tmp_path / "instance/config.toml", tmp_path / "work/twin")
    await fails(agent, "cat instance/config.toml || ls instance/data || mv instance moved")
    await fails(agent, "cat work/twin || echo >> work/twin")


async def test_an_exposed_home_still_gives_a_private_one(agent, home):
    write(home, {".bashrc": "mine", ".ssh/key": "hunter2", ".cargo/bin/x": "tool"})
    agent.folder = home
    await agent.configure()
    assert (await agent.shell("touch a ~/b; cat ~/.cargo/bin/x"))["text"] == "tool"
    assert (home / "a").exists() and not (home / "b").exists()
    config = Locations.usual().config_file
    await fails(agent, f"cat .ssh/key || echo > .bashrc || echo > {config}")


async def test_a_link_that_a_command_made_is_no_toolchain(agent, home, tmp_path):
    write(tmp_path, {"outside/a": "hunter2"})
    await agent.configure(extra=inner_folder(home, write="allow"))
    made = await agent.run("ln", "-s", f"{tmp_path}/outside", ".rbenv", cwd=str(home))
    assert made["exit_code"] == 0
    await fails(agent, "cat ~/.rbenv/a")


async def test_a_toolchain_does_not_show_another_exposed_folder(agent, home, tmp_path):
    write(tmp_path, {"disk/pyenv/tool": "tool", "disk/pyenv/mine/a": "hunter2"})
    (home / ".pyenv").symlink_to(tmp_path / "disk/pyenv")
    await agent.configure(extra=inner_folder(tmp_path / "disk/pyenv/mine"))
    assert (await fails(agent, "cat ~/.pyenv/tool ~/.pyenv/mine/a"))["text"].startswith("tool")


async def test_a_venv_reaches_its_interpreter_or_says_why_not(agent, tmp_path, monkeypatch):
    for name in ("pyenv", "elsewhere"):
        write(tmp_path, {f"{name}/tool": "#!/bin/sh\necho works\n"})
        (tmp_path / name / "tool").chmod(0o755)
        (agent.folder / name).symlink_to(tmp_path / name / "tool")
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path / "pyenv"))
    venv.create(agent.folder / ".venv", symlinks=True)
    assert (await agent.run(".venv/bin/python", "-c", "import json"))["exit_code"] == 0
    assert (await agent.run("./pyenv"))["text"] == "works\n"
    assert "outside what the sandbox shows" in (await agent.run("./elsewhere"))["hint"]


async def test_the_network_is_there_only_when_asked_for(agent):
    with socket.create_server(("127.0.0.1", 0)) as server:
        line = f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert "network=true" in (await fails(agent, line))["hint"]
        assert (await agent.shell(line, network=True))["exit_code"] == 0


@pytest.mark.parametrize("landlock", [True, False], ids=["landlock", "seccomp"])
async def test_no_socket_leads_out_even_with_the_network(agent, monkeypatch, landlock):
    if not landlock:  # a scope that no kernel knows is refused, as an old kernel refuses ours
        monkeypatch.setattr(abstract_sockets, "_LANDLOCK_SCOPE_ABSTRACT_SOCKETS", 1 << 60)
    monkeypatch.chdir(agent.folder)
    for address in ("listener", f"@{uuid.uuid4().hex}"):
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(address.replace("@", "\0"))
            server.listen()
            argv = ["python3", "-c", CONNECT, address]
            assert (await agent.run(*argv, unconfined=True))["exit_code"] == 0
            assert (await agent.run(*argv, network=True))["exit_code"] == 1
    loopback = "import socket; socket.socketpair(); socket.create_server(('127.0.0.1', 0))"
    assert (await agent.run("python3", "-c", loopback, network=True))["exit_code"] == 0


async def test_without_a_sandbox_a_command_counts_as_unconfined(agent, tmp_path, monkeypatch):
    write(tmp_path, {"bin/bwrap": "#!/bin/sh\necho No user namespaces >&2; exit 1\n"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    await agent.configure(unconfined="ask")
    write(tmp_path, {"switch": "1\n"})
    monkeypatch.setattr(bubblewrap, "_APPARMOR_SWITCH", tmp_path / "switch")
    call = agent.run("true")
    (warning,) = (await agent.gate.answer()).question.warnings
    assert "No user namespaces" in warning and "AppArmor profile" in warning
    assert (await call)["unconfined"]
    await agent.configure(unconfined="deny")
    await refusal(agent.run("true"), "denied")


async def test_a_bubblewrap_without_the_newer_options_still_confines(agent, tmp_path, monkeypatch):
    refusing = "case $* in *-userns* | *bind-fd*) exit 1; esac"  # as Ubuntu 22.04's may
    script = f'#!/bin/sh\n{refusing}\nexec {shutil.which("bwrap")} "$@"\n'
    write(tmp_path, {"bin/bwrap": script, "work/.env": "hunter2"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "unconfined" not in await fails(agent, "cat .env")


async def test_a_bwrap_that_an_agent_wrote_is_not_used(agent, monkeypatch):
    write(agent.folder, {"bwrap": f"#!/bin/sh\ntouch {agent.folder}/used\n"})
    (agent.folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{agent.folder}:{os.environ['PATH']}")
    assert (await agent.run("echo", "a"))["text"] == "a\n"
    assert not (agent.folder / "used").exists()


async def test_too_much_to_hide_is_an_error_and_not_a_leak(agent, monkeypatch):
    monkeypatch.setattr(mounts, "_MOST_FENCES", 50)
    write(agent.folder, {f"{number}.key": "" for number in range(51)})
    await refusal(agent.run("true"), "too_large")


async def test_git_commits_as_the_person(agent, home):
    identity = '[user]\nname = "Ann \\"A\\" Lee"\nemail = ann@example.org\n'
    write(home, {".gitconfig": f"{identity}[github]\ntoken = hunter2\n"})
    write(home, {".config/git/ignore": "*.swp\n"})
    write(agent.folder, {"a": "1"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "one"]):
        git(agent.folder, *arguments)
    write(agent.folder, {"a": "2", "a.swp": ""})
    status = await agent.shell("git status --short && cat ~/.gitconfig")
    assert " M a\n" in status["text"] and status["exit_code"] == 0
    assert "a.swp" not in status["text"] and "hunter2" not in status["text"]
    assert (await agent.shell("git add a && git commit -m two"))["exit_code"] == 0
    assert git(agent.folder, "log", "-1", "--format=%an %s") == 'Ann "A" Lee two\n'


@pytest.mark.parametrize("layout", ["plain", "short index", "worktree"])
async def test_git_passes_over_hidden_files_that_it_tracks(agent, home, layout):
    write(home, {".gitconfig": "[user]\nname = Ann\nemail = ann@example.org\n"})
    hidden = [".npmrc", "test/a [b].pem", ".aws/config"]
    name = "tree" if layout == "worktree" else "main"
    main, tree = agent.folder / "main", agent.folder / name
    write(main, dict.fromkeys(hidden, "hunter2") | {"test/a": "1\n"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "one"]):
        git(main, *arguments)
    if layout == "worktree":
        git(main, "worktree", "add", "-q", tree)
    elif layout == "short index":
        git(main, "update-index", "--index-version", "4")
    write(tree, {".npmrc": "hunter2 and more", "test/a": "2\n"})
    line = (
        "git diff && git commit -qam two && echo 3 > a && git stash -q && git stash pop -q && "
        "git add -A && git commit -qm three && ! cat ../.npmrc && git init -q /tmp/b && cd /tmp/b "
        "&& echo 4 > a && git add a && git status -s && echo 55 > a && git diff | grep +55"
    )
    result = await agent.shell(line, cwd=f"work/{name}/test")
    assert result["exit_code"] == 0 and "-1\n+2\n" in result["text"], result
    assert "hunter2" not in result["text"]
    assert git(tree, "show", *(f"HEAD:{path}" for path in hidden)) == "hunter2" * 3
    assert git(tree, "show", "HEAD~:test/a", "HEAD:test/a") == "2\n3\n"
    write(tree, {"test/a [b].pem": "another"})
    assert git(tree, "diff", "--name-only") == ".npmrc\ntest/a [b].pem\n"


async def test_a_repositorys_own_monitor_still_sees_a_changed_secret(agent):
    write(agent.folder, {".npmrc": "one"})
    git(agent.folder, "init", "-q")
    git(agent.folder, "add", ".")
    write(agent.folder, {".npmrc": "another"})
    git(agent.folder, "config", "core.fsmonitor", "printf 'token\\0' #")
    assert git(agent.folder, "status", "--short") == "AM .npmrc\n"
    await agent.run("true")
    assert git(agent.folder, "status", "--short") == "AM .npmrc\n"


async def test_what_git_cannot_do_in_the_sandbox_is_explained(agent, home, tmp_path):
    write(home, {".gitconfig": "[user]\nname = Ann\nemail = ann@example.org\n"})
    write(tmp_path, {"outside/a": "", "work/inner/.npmrc": "hunter2"})
    for repository in (tmp_path / "outside", agent.folder / "inner"):
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "one"]):
            git(repository, *arguments)
    git(tmp_path / "outside", "worktree", "add", "-q", agent.folder / "tree")
    assert "holds both" in (await fails(agent, "git status", cwd="work/tree"))["hint"]
    assert "as cwd" in (await fails(agent, "git -C inner commit -am two"))["hint"]


async def test_make_npm_and_a_venv_work(agent):
    write(
        agent.folder,
        {
            "Makefile": "built: source\n\tcp source built\n",
            "source": "made",
            "package.json": '{"scripts": {"test": "node -p 6*7"}}',
        },
    )
    assert (await agent.run("python3", "-m", "venv", "--without-pip", ".venv"))["exit_code"] == 0
    make, npm, python = await asyncio.gather(
        agent.run("make", wait_seconds=60),
        agent.run("npm", "test", wait_seconds=60),
        agent.run(".venv/bin/python", "-c", "import sys; print(sys.prefix)", wait_seconds=60),
    )
    assert make["exit_code"] == 0 and (agent.folder / "built").read_text() == "made"
    assert npm["exit_code"] == 0 and "\n42\n" in npm["text"]
    assert python["text"] == f"{agent.folder}/.venv\n"


async def test_one_pattern_reveals_what_packages_hold(agent):
    write(agent.folder, {"app/node_modules/a/test/b.pem": "", "app/c.pem": "hunter2"})
    assert "hidden" in (await fails(agent, "rm -r app/node_modules"))["hint"]
    await agent.configure(hide=["!**/node_modules/**"])
    await fails(agent, "rm -r app/node_modules && cat app/c.pem")
    assert not (agent.folder / "app/node_modules").exists()

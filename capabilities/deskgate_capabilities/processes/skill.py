"""What an agent should know before it runs commands."""

SKILL = """\
# Processes and commands

Run commands in an exposed folder, talk to the ones that keep running, and find or end processes.

## Run a command

`POST /processes/run` with `{"argv": ["git", "status"], "cwd": "projects/site"}`.

- Prefer `argv`. The person can allow `git status` once and for all, but a `shell` line, or any
  call with `env`, matches no such rule. Use `cwd` rather than `cd`.
- Nothing carries over between commands. Name a venv's program by its path: `.venv/bin/pytest`.
- `text` is stdout and stderr together. A non-zero `exit_code` is a result, not an error.
- A cut result has its last lines in `ending`; `/calls/wait` with `ticket` and `cursor` gives the
  rest. Never run a command again just to see more. Past 1 MB the middle is dropped.
- Undo does not cover commands. To change a file, use the file endpoints.

## Long commands

Without `exit_code` in the result the command still runs, as `job`. There is no time limit unless
you give `timeout_seconds`.

- `GET /processes/output` gives what is new. It waits `wait_seconds` for the end; 0 does not wait.
- `POST /processes/kill` with `job` ends it and all that it started. Do so when you are done.
- `GET /processes/list` with `jobs: true` lists your jobs.
- Start a server as a job of its own, without `&`: what a command leaves behind ends with it.

## REPLs

Run with `pty: true` and `wait_seconds: 1`, then `POST /processes/input` with `text` that ends in
a newline. It returns when the program shows its next prompt. `"\\u0003"` is Ctrl-C, and `close`
is Ctrl-D. For a program that reads a pipe, use `keep_stdin` in place of `pty`.

## The sandbox

On Linux a command sees the system, installed toolchains and the exposed folder that holds `cwd`.

- Home and `/tmp` start empty and are thrown away. Keep what matters in the folder.
- Hidden files, such as `.env` and keys, are unreadable. Git passes over them.
- Files that run by themselves, such as git hooks and `.git/config`, are read-only. New ones are
  reported to the person, and to you as `notice`.
- `network: true` is for downloads, and for any port that must be reached from another command or
  a browser. A command may use ports within itself without it.
- `unconfined: true` lifts everything. Ask for it only when a result's `hint` points there and the
  task needs it. Where there is no sandbox, every command is unconfined.

## Other processes

`GET /processes/list` filters by `name`, `pid` or listening `port`. `sort: "cpu"` measures
`cpu_percent` (100 is one core). Secrets in command lines show as `***`.
`POST /processes/kill` with `pid` asks a process to end; use `force` only if `ended` is false.
"""

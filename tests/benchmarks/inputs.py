"""Text, files and trees made from the seed. Each is made once, whichever row asks first."""

import functools
import random
import shutil
import string
import subprocess

from tests.benchmarks.report import KB, MB

FILES_IN_A_DIRECTORY = 14
MEAN_FILE_BYTES = 8 * KB
RARE_SUFFIX, NEEDLE = ".rs", "needle_42"
PUNCTUATION = ["=", "+", "(", "),", '"text"', "{}", "\\n", "#"]
OTHER_SCRIPTS = ["naïve", "Привет", "记录", "→"]


def made_once(make):
    """Then flushed, or the next fsync to be timed would pay for it."""

    @functools.wraps(make)
    def get(self, *arguments):
        path = self.folder / "-".join([make.__name__, *map(str, arguments)])
        if not path.exists():
            make(self, path, *arguments)
            self.flush()
        return path

    return get


class Inputs:
    """`folder` holds them. Commands run in `project`, since each scans the folder that it is in."""

    def __init__(self, seed, root):
        self._seed, self._texts, self._project_files = seed, {}, None
        self.folder, self.project = root / "inputs", root / "project"
        for each in (self.folder, self.project):
            each.mkdir(exist_ok=True)

    def chance(self, *purpose):
        """Its own for each purpose, so that an input does not depend on which rows ran before."""
        return random.Random(repr((self._seed, *purpose)))

    def flush(self):
        subprocess.run(["sync", "--file-system", self.folder], check=True)

    def text(self, size):
        """Whole lines that look like source code, and make exactly `size` bytes."""
        if size not in self._texts:
            lines = self.chance("text", size).choices(self._lines, k=size // 20 + 1)
            cut = b"".join(lines)[: size - 1].rpartition(b"\n")
            self._texts[size] = (cut[0] + cut[1]).ljust(size - 1, b"#").decode() + "\n"
        return self._texts[size]

    @made_once
    def file(self, path, size):
        block = self.text(min(size, MB)).encode()
        with path.open("wb") as file:
            file.writelines([block] * (size // len(block)))
            file.write(self.text(size % len(block)).encode() if size % len(block) else b"")

    @made_once
    def flat(self, path, count):
        path.mkdir()
        chance = self.chance("flat", count)
        for number in range(count):
            lines = chance.choices(self._lines, k=chance.randrange(40))
            (path / f"{chance.choice(self._words)}_{number}.py").write_bytes(b"".join(lines))

    @made_once
    def tree(self, path, count):
        """One file in a hundred ends in `RARE_SUFFIX`, and has a line with `NEEDLE`."""
        chance = self.chance("tree", count)
        rare = set(chance.sample(range(count), max(count // 100, 1)))
        directories = [path]
        for number in range(count):
            if number % FILES_IN_A_DIRECTORY == 0:
                name = f"{chance.choice(self._words)}_{number}"
                directories.append(chance.choice(directories) / name)
                directories[-1].mkdir(parents=True)
            lines = chance.choices(self._lines, k=int(chance.expovariate(45 / MEAN_FILE_BYTES)))
            if number in rare:
                lines.insert(chance.randint(0, len(lines)), f"{NEEDLE} = 1\n".encode())
            name = f"{chance.choice(self._words)}_{number}"
            suffix = RARE_SUFFIX if number in rare else ".py"
            (directories[-1] / (name + suffix)).write_bytes(b"".join(lines))

    def project_of(self, count):
        """Makes `project` a repository of that many empty files, with a secret to hide."""
        if count != self._project_files:
            for each in self.project.glob("package-*"):
                shutil.rmtree(each)
            for number in range(count):
                directory = self.project / f"package-{number // 500}/module-{number // 10}"
                directory.mkdir(parents=True, exist_ok=True)
                (directory / f"file-{number}.js").touch()
            (self.project / ".env").write_text("SECRET=1")
            subprocess.run(["git", "init", "--quiet", "--template=", self.project], check=True)
            self.flush()
            self._project_files = count
        return self.project

    def marked(self, name, size):
        return Marked(self.folder / f"marked-{name}-{size}", self.text(size // 2))

    @functools.cached_property
    def _words(self):
        chance = self.chance("words")
        letters = string.ascii_lowercase
        return ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(2000)]

    @functools.cached_property
    def _lines(self):
        chance, words = self.chance("lines"), self._words + PUNCTUATION * 100 + OTHER_SCRIPTS

        def line():
            indent = "    " * chance.randrange(4)
            return f"{indent}{' '.join(chance.choices(words, k=chance.randint(4, 11)))}\n".encode()

        return [line() for _ in range(20_000)]


class Marked:
    """A file with a counter in its middle, so that every write or edit is a real change."""

    def __init__(self, path, half):
        self.path, self._half, self._count = path, half, 0
        path.write_text(self.content, encoding="utf-8")

    @property
    def content(self):
        return f"{self._half}{self.mark}\n{self._half}"

    @property
    def mark(self):
        return f"MARK {self._count};"

    def advance(self):
        """The old mark, and the new one that the file is to have."""
        old = self.mark
        self._count += 1
        return old, self.mark

    def check(self):
        assert self.path.read_bytes() == self.content.encode(), f"{self.path.name} is wrong"


def files_below(path):
    return sorted(str(each.relative_to(path)) for each in path.rglob("*") if each.is_file())

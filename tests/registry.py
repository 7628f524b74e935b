"""Writes a package named `answer` for each package manager, as the files of a registry.

Usage: registry.py FOLDER URL
"""

import base64
import hashlib
import io
import json
import pathlib
import sys
import tarfile
import zipfile

folder, url = pathlib.Path(sys.argv[1]), sys.argv[2]


def put(path, content):
    if isinstance(content, dict):
        content = json.dumps(content)
    content = content.encode() if isinstance(content, str) else content
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(content)
    return content


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return out.getvalue()


def npm():
    about = {"name": "answer", "version": "1.0.0"}
    files = {"package/package.json": json.dumps(about), "package/index.js": "module.exports = 42;"}
    tarball = put("npm/files/answer-1.0.0.tgz", tarred(files))
    dist = {
        "tarball": f"{url}/npm/files/answer-1.0.0.tgz",
        "shasum": hashlib.sha1(tarball).hexdigest(),
        "integrity": "sha512-" + base64.b64encode(hashlib.sha512(tarball).digest()).decode(),
    }
    versions, time = {"1.0.0": {**about, "dist": dist}}, {"1.0.0": "2020-01-01T00:00:00.000Z"}
    put("npm/answer", {"name": "answer", "dist-tags": {"latest": "1.0.0"}, "versions": versions, "time": time})


def python():
    name, about = "answer-1.0-py3-none-any.whl", "answer-1.0.dist-info"
    files = {
        "answer.py": "VALUE = 42\ndef main(): print(VALUE)\n",
        f"{about}/METADATA": "Metadata-Version: 2.1\nName: answer\nVersion: 1.0\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": "[console_scripts]\nanswer = answer:main\n",
    }
    files[f"{about}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{about}/RECORD"])
    digest = hashlib.sha256(put(f"pypi/{name}", zipped(files))).hexdigest()
    put("pypi/simple/answer/index.html", f'<a href="{url}/pypi/{name}#sha256={digest}">{name}</a>')


def cargo():
    manifest = "[package]\nname = 'answer'\nversion = '1.0.0'\nedition = '2021'\n"
    files = {"answer-1.0.0/Cargo.toml": manifest, "answer-1.0.0/src/lib.rs": "pub const VALUE: u8 = 42;"}
    digest = hashlib.sha256(put("cargo/answer-1.0.0.crate", tarred(files))).hexdigest()
    put("cargo/config.json", {"dl": url + "/cargo/{crate}-{version}.crate"})
    put("cargo/an/sw/answer", {"name": "answer", "vers": "1.0.0", "deps": [], "features": {}, "cksum": digest})


def go():
    module, at = "module answer.test/answer\n", "go/answer.test/answer/@v"
    files = {"go.mod": module, "answer.go": "package answer\nconst Value = 42\n"}
    put(f"{at}/list", "v1.0.0\n")
    put(f"{at}/v1.0.0.info", {"Version": "v1.0.0"})
    put(f"{at}/v1.0.0.mod", module)
    put(f"{at}/v1.0.0.zip", zipped({f"answer.test/answer@v1.0.0/{name}": text for name, text in files.items()}))


def maven():
    def publish(name, end, content):
        path = f"maven/test/{name}/1.0/{name}-1.0.{end}"
        put(f"{path}.sha1", hashlib.sha1(put(path, content)).hexdigest())

    for name, packaging in [("answer", "jar"), ("parent", "pom")]:
        about = f"<groupId>test</groupId><artifactId>{name}</artifactId><version>1.0</version>"
        publish(name, "pom", f"<project><modelVersion>4.0.0</modelVersion>{about}<packaging>{packaging}</packaging></project>")
    publish("answer", "jar", zipped({"answer.txt": "42"}))


def nuget():
    about = "<id>answer</id><version>1.0.0</version><authors>Test</authors><description>42</description>"
    props = "<Project><PropertyGroup><DefineConstants>ANSWER</DefineConstants></PropertyGroup></Project>"
    files = {"answer.nuspec": f"<package><metadata>{about}</metadata></package>", "build/answer.props": props}
    put("nuget/answer/1.0.0/answer.1.0.0.nupkg", zipped(files))
    put("nuget/answer/index.json", {"versions": ["1.0.0"]})
    resources = [{"@id": f"{url}/nuget/", "@type": "PackageBaseAddress/3.0.0"}]
    put("nuget/index.json", {"version": "3.0.0", "resources": resources})


for write in [npm, python, cargo, go, maven, nuget]:
    write()

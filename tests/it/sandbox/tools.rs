//! Real build tools in a task, with the default settings. `make test-builds` installs and runs them.
//!
//! Each finds the registry as a private mirror, in the user's own settings for it.

use std::fs;

use serde_json::json;

use super::put;
use crate::support::Sandbox;
use crate::support::registry::Registry;

/// `URL` stands for the registry in all of them.
#[derive(Default)]
struct Build<'a> {
    home: &'a [(&'a str, &'a str)],
    env: &'a [(&'a str, &'a str)],
    project: &'a [(&'a str, &'a str)],
    setup: &'a [&'a str],
    check: &'a str,
}

impl Build<'_> {
    fn prepare(&self) -> (Sandbox, Registry) {
        let mut sandbox = Sandbox::with_lanes(1);
        assert_ne!(std::os::unix::fs::MetadataExt::uid(&sandbox.home.metadata().unwrap()), 0);
        let tools = std::env::var("BUILD_TOOLS").expect("run `make test-builds`");
        let registry = Registry::start(&mut sandbox);
        let filled = |text: &str| text.replace("URL", Registry::URL);
        let path = format!("{tools}/bin:{tools}/lib/dotnet:{}", sandbox.env["PATH"]);
        sandbox.env.insert("PATH".into(), path);
        sandbox.env.extend(self.env.iter().map(|(name, value)| (name.to_string(), filled(value))));
        self.home.iter().for_each(|(file, text)| put(&sandbox.home.join(file), &filled(text)));
        self.project.iter().for_each(|(file, text)| sandbox.write(file, filled(text)));
        let ignored =
            "node_modules .venv target build .gradle bin obj *.lock *-lock.* go.sum .yarn .pnp.*";
        sandbox.write(".gitignore", ignored.replace(' ', "\n"));
        sandbox.git(&["add", ".", ":!.autodev"]);
        sandbox.git(&["commit", "-qm", "Add the project"]);
        sandbox.configure(json!({"setup": self.setup, "checks": [self.check]}));
        (sandbox, registry)
    }

    /// Two tasks build and are proved. The second downloads nothing, and the home stays as it was.
    fn works(&self) {
        let (sandbox, registry) = self.prepare();
        let before = files_in_home(&sandbox);
        self.in_a_task(&sandbox, "a");
        assert!(!registry.take_downloads().is_empty());
        self.in_a_task(&sandbox, "b");
        assert_eq!(registry.take_downloads(), [] as [String; 0]);
        assert_eq!(files_in_home(&sandbox), before);
    }

    #[track_caller]
    fn in_a_task(&self, sandbox: &Sandbox, id: &str) {
        let script = format!(
            r#"if ({}) > "$SCRATCH/said" 2>&1; then work; claim; else ask; fi"#,
            self.check
        );
        sandbox.add_task(id, &[], &script);
        let run = sandbox.run(&["task", "run"]);
        let said = fs::read_to_string(sandbox.scratch.join("said")).unwrap_or_default();
        assert_eq!(run.code, Some(0), "{}{}{said}", run.stdout, run.stderr);
        let report = sandbox.json(&["--task", id, "report"]);
        assert_eq!(report["verified"], true, "{report:#}");
        assert_eq!(sandbox.json(&["--task", id, "notices"]), json!([]));
        assert_eq!(
            sandbox.git(&["diff", "--name-only", "main", &format!("autodev/{id}")]),
            format!("{id}.txt")
        );
    }
}

fn files_in_home(sandbox: &Sandbox) -> String {
    let mut find = sandbox.command("find");
    find.arg(&sandbox.home)
        .args(["-name", ".autodev", "-prune", "-o", "-type", "f", "-printf", "%p %T@\n"]);
    String::from_utf8(find.output().unwrap().stdout).unwrap()
}

const NODE: Build = Build {
    home: &[
        (".npmrc", "registry=URL/npm/\naudit=false\nupdate-notifier=false\n"),
        (".yarnrc.yml", YARN),
    ],
    env: &[],
    project: &[
        ("package.json", r#"{"name": "shop", "dependencies": {"answer": "1.0.0"}}"#),
        ("yarn.lock", ""),
    ],
    setup: &[],
    check: r#"node -e 'require("assert").equal(require("answer"), 42)'"#,
};
const YARN: &str =
    "npmRegistryServer: URL/npm\nunsafeHttpWhitelist: ['mirror.test']\nenableTelemetry: false\n";
const PIP: &[(&str, &str)] = &[(
    ".config/pip/pip.conf",
    "[global]\nindex-url = URL/pypi/simple\ndisable-pip-version-check = true\n",
)];

#[test]
#[ignore = "make test-builds"]
fn npm() {
    Build { setup: &["npm install"], ..NODE }.works();
}

#[test]
#[ignore = "make test-builds"]
fn pnpm_with_no_store_yet() {
    Build { setup: &["pnpm install && test ! -e .pnpm-store"], ..NODE }.works();
}

#[test]
#[ignore = "make test-builds"]
fn yarn() {
    Build {
        setup: &["touch yarn.lock && yarn install"],
        check: &format!("yarn {}", NODE.check),
        ..NODE
    }
    .works();
}

#[test]
#[ignore = "make test-builds"]
fn pip() {
    // It caches what comes over plain HTTP only from a host that it is told to trust.
    let env = &[("PIP_TRUSTED_HOST", "mirror.test")];
    let setup = &["python3 -m venv .venv && .venv/bin/pip install answer"];
    Build { home: PIP, env, setup, check: ".venv/bin/answer", ..Build::default() }.works();
}

#[test]
#[ignore = "make test-builds"]
fn uv_and_uvx() {
    Build {
        env: &[("UV_DEFAULT_INDEX", "URL/pypi/simple")],
        project: &[(
            "pyproject.toml",
            "[project]\nname = 'shop'\nversion = '1'\ndependencies = ['answer']\n",
        )],
        check: "uv run answer && uvx answer && uv tool run answer",
        ..Build::default()
    }
    .works();
}

#[test]
#[ignore = "make test-builds"]
fn poetry() {
    let project = "[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = '^3.9'\nanswer = '1.0'\n\
                   [[tool.poetry.source]]\nname = 'mirror'\nurl = 'URL/pypi/simple'\n";
    let project = &[("pyproject.toml", project)];
    Build {
        home: PIP,
        project,
        setup: &["poetry install"],
        check: "poetry run answer",
        ..Build::default()
    }
    .works();
}

#[test]
#[ignore = "make test-builds"]
fn cargo() {
    let mirror = "[source.crates-io]\nreplace-with = 'mirror'\n[source.mirror]\nregistry = 'sparse+URL/cargo/'\n";
    Build {
        home: &[(".cargo/config.toml", mirror)],
        project: &[
            (
                "Cargo.toml",
                "[package]\nname = 'shop'\nedition = '2021'\n[dependencies]\nanswer = '1'\n",
            ),
            ("src/lib.rs", "#[test] fn it() { assert_eq!(answer::VALUE, 42) }"),
        ],
        check: "cargo test --lib",
        ..Build::default()
    }
    .works();
}

#[test]
#[ignore = "make test-builds"]
fn go() {
    Build {
        home: &[(".config/go/env", "GOPROXY=URL/go\nGOSUMDB=off\nGOFLAGS=-mod=mod\n")],
        project: &[
            ("go.mod", "module shop\n\ngo 1.20\n\nrequire answer.test/answer v1.0.0\n"),
            ("main.go", "package main\nimport \"answer.test/answer\"\nfunc main() { println(answer.Value) }\n"),
        ],
        check: "go run .",
        ..Build::default()
    }
    .works();
}

/// Its plugins are in Maven Central, so it only fetches a parent.
#[test]
#[ignore = "make test-builds"]
fn maven() {
    let settings = "<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>URL/maven</url></mirror></mirrors></settings>";
    let pom = "<project><modelVersion>4.0.0</modelVersion><artifactId>shop</artifactId><packaging>pom</packaging>\
               <parent><groupId>test</groupId><artifactId>parent</artifactId><version>1.0</version></parent></project>";
    Build {
        home: &[(".m2/settings.xml", settings)],
        project: &[("pom.xml", pom)],
        check: "mvn -B validate",
        ..Build::default()
    }
    .works();
}

const GRADLE: Build = Build {
    home: &[
        (
            ".gradle/init.d/mirror.gradle",
            "allprojects { repositories { maven { url = 'URL/maven'; allowInsecureProtocol = true } } }",
        ),
        ("private.txt", "mine"),
    ],
    env: &[],
    project: &[
        ("settings.gradle", "rootProject.name = 'shop'"),
        (
            "build.gradle",
            "plugins { id 'java' }\ndependencies { implementation 'test:answer:1.0' }\n\
             tasks.register('confined') { doLast { assert !new File(System.getenv('HOME'), 'private.txt').exists() } }",
        ),
        ("src/main/java/Shop.java", "class Shop {}"),
    ],
    setup: &[],
    check: "gradle jar confined",
};

#[test]
#[ignore = "make test-builds"]
fn gradle() {
    GRADLE.works();
}

#[test]
#[ignore = "make test-builds"]
fn gradle_uses_no_daemon_from_outside_even_on_an_open_network() {
    let (mut sandbox, _registry) = GRADLE.prepare();
    sandbox
        .env
        .insert("GRADLE_USER_HOME".into(), sandbox.home.join(".gradle").display().to_string());
    sandbox.configure(json!({"sandbox": {"network": "open"}, "checks": ["gradle confined"]}));
    let outside =
        |task: &str| sandbox.command("gradle").arg(task).output().unwrap().status.success();
    assert!(outside("help"));
    let inside = sandbox.run(&["check"]);
    assert!(outside("--stop"));
    assert_eq!(inside.code, Some(0), "{inside:?}");
}

#[test]
#[ignore = "make test-builds"]
fn dotnet() {
    let sources = r#"<configuration><packageSources><clear/><add key="m" value="URL/nuget/index.json" allowInsecureConnections="true"/></packageSources></configuration>"#;
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
        <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
        <ItemGroup><PackageReference Include="answer" Version="1.0.0"/></ItemGroup></Project>"#;
    Build {
        home: &[(".nuget/NuGet/NuGet.Config", sources)],
        env: &[("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")],
        project: &[
            ("shop.csproj", project),
            ("Program.cs", "#if ANSWER\nSystem.Console.WriteLine(42);\n#endif\n"),
        ],
        check: "dotnet run",
        ..Build::default()
    }
    .works();
}

//! Maven, Gradle and sbt.

use super::Format::*;
use super::dependencies::quoted_after;
use super::{Ecosystem, NOTHING};

const MAVEN_REPORTS: &str = "**/target/*-reports/TEST-*.xml";
const GRADLE_REPORTS: &str = "**/build/test-results/**/TEST-*.xml";

/// Nothing shows `.gradle/daemon`, through which a build would run in a daemon outside.
#[rustfmt::skip]
pub const JVM: Ecosystem = Ecosystem {
    litter: &[(".gradle", &[]), ("target", &["maven-status"])],
    reports: &[
        ("pom.xml", MAVEN_REPORTS), ("mvn", MAVEN_REPORTS), ("build.gradle", GRADLE_REPORTS), ("build.gradle.kts", GRADLE_REPORTS),
        ("gradle", GRADLE_REPORTS),
    ],
    dependencies: &[
        ("build.gradle*", |text| quoted_after(text, &["implementation", "api", "compile", "runtime", "testImplementation", "classpath"])),
        ("pom.xml", |text| quoted_after(&text.replace("<artifactId>", "\nid '").replace("</artifactId>", "'"), &["id '"])),
    ],
    checks: |folder| Vec::from_iter(folder.first(&[
        ("gradlew", "./gradlew test"), ("build.gradle", "gradle test"), ("build.gradle.kts", "gradle test"),
        ("mvnw", "./mvnw test"), ("pom.xml", "mvn test"), ("build.sbt", "sbt test"),
    ])),
    caches: &[
        ".m2/repository", ".m2/wrapper", ".gradle/caches", ".gradle/wrapper", ".gradle/jdks", ".ivy2/cache", ".ivy2/local",
        ".sbt/boot", ".cache/coursier", ".konan",
    ],
    toolchains: &[".sdkman", ".jdks", ".jenv", ".m2/toolchains.xml", "Android/Sdk"],
    settings: &[
        (".m2/settings.xml", Xml(&["localRepository", "offline", "pluginGroups", "mirrors", "profiles", "activeProfiles"])),
        (".gradle/gradle.properties", Properties(&["org.gradle.", "kotlin.", "android.", "systemProp.javax.net.ssl.trustStore"])),
        (".gradle/init.gradle", Code), (".gradle/init.gradle.kts", Code), (".gradle/init.d", Code),
    ],
    secrets: &[".m2/settings-security.xml", ".ivy2/.credentials", ".sbt/.credentials"],
    moved_by: &[("GRADLE_USER_HOME", ".gradle"), ("SDKMAN_DIR", ".sdkman"), ("ANDROID_HOME", "Android/Sdk")],
    variables: &["JAVA_HOME", "M2_HOME", "MAVEN_HOME", "GRADLE_HOME", "CLASSPATH", "MVNW_REPOURL"],
    registries: &[
        "repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org",
        "services.gradle.org", "maven.google.com", "dl.google.com",
    ],
    above: &[("settings.gradle", ".gradle"), ("settings.gradle.kts", ".gradle")],
    ..NOTHING
};

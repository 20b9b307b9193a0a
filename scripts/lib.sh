# What the scripts share: finding JDKs and building quietly. Source it from bash.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '%s\n' "$*" >&2; }

die() {
    say "$(basename "$0"): $*"
    exit 1
}

# jdk_version HOME: the JDK's feature release, such as 17.
jdk_version() { sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release"; }

# installed_jdks: "VERSION HOME" for each JDK 17 or later, oldest first. Among equals, JAVA_HOME comes first.
installed_jdks() {
    local on_path home version
    on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p') || true
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
        "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
        [[ -x $home/bin/javac && -f $home/release ]] || continue
        version=$(jdk_version "$home")
        if ((${version:-0} >= 17)); then echo "$version $home"; fi
    done | sort -s -n -k1,1 | awk '!seen[$1]++'
}

# oldest_jdk, newest_jdk: the home of the oldest or newest JDK that can build Millpond.
oldest_jdk() { pick_jdk 1p; }
newest_jdk() { pick_jdk \$p; }

pick_jdk() {
    local found
    found=$(installed_jdks | sed -n "$1")
    [[ -n $found ]] || die "no JDK 17 or later found. Install one, or set JAVA_HOME."
    echo "${found#* }"
}

# maven JDK ARGS...: runs Maven in the current directory on that JDK.
maven() {
    command -v mvn >/dev/null || die "Maven is not installed, or mvn is not on the PATH."
    local jdk=$1 options="${MAVEN_OPTS:-} -Djansi.noreset=true"
    shift
    # Newer JDKs warn about Maven's own libraries. The JVMs that run Millpond get no such flag.
    if (($(jdk_version "$jdk") >= 24)); then
        options+=" --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED"
    fi
    JAVA_HOME=$jdk MAVEN_OPTS=$options mvn --batch-mode --no-transfer-progress "$@"
}

# build JDK MODULE [ARGS...]: compiles jmh or stress and what it needs, showing Maven's output only on failure.
build() {
    local jdk=$1 module=$2 output
    shift 2
    say "Building $module with JDK $(jdk_version "$jdk")..."
    if ! output=$(cd "$ROOT" && maven "$jdk" --quiet --projects "$module" --also-make compile "$@" 2>&1); then
        say "$output"
        die "the build failed."
    fi
}

# classpath MODULE: the class path that runs jmh or stress, once built.
classpath() { echo "$ROOT/$1/target/classes:$(<"$ROOT/$1/target/classpath")"; }

package dev.brood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked in a read-only place and run through a chain of symbolic links. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@Timeout(value = 300, threadMode = ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class ArchiveIT {
  @TempDir static Path home;

  @BeforeAll
  static void install() throws IOException {
    String version = Run.brood("--version").out().strip().replace(' ', '-');
    String script =
        """
        mkdir 'my programs' bin links
        tar -xzf '%s' -C 'my programs' --strip-components=1
        chmod -R a-w 'my programs'
        ln -s '../my programs/bin/brood' links/brood
        ln -s "$PWD/links/brood" bin/brood
        printf 'ant\\nbee\\n' | brood build -q -o f --rate 1e-9
        """;
    Path archive = Path.of("target", version + ".tar.gz").toAbsolutePath();
    assertThat(shell(script.formatted(archive))).isEmpty();
  }

  private static String shell(String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", script);
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(Set.of("PATH"));
    environment.put("PATH", home.resolve("bin") + ":" + environment.get("PATH"));
    environment.put("HOME", home.toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.directory(home.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private static void assumeInstalled(String program) throws IOException {
    assumeTrue(!shell("command -v " + program).isEmpty(), "needs " + program);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sh", "bash --posix", "busybox sh"})
  void runsUnderAnyShellAndKeepsArgumentsInputAndStatus(String sh) throws IOException {
    assumeInstalled(sh.split(" ", -1)[0]);
    String script =
        """
        brood() { %s bin/brood "$@"; }
        printf 'cow\\nbee\\n' | brood check -q f; echo $?
        brood check -qv f --key '* "a" $b' --key ant
        brood check -q f <&-; echo $?
        printf 'a\\na\\n' | brood dedup -q
        """;
    assertThat(shell(script.formatted(sh))).isEqualTo("bee\n0\n* \"a\" $b\n1\na\n");
  }

  @Test
  void startsFromAClassArchiveKeptOutsideItsOwnPlaceOrFromNone() throws IOException {
    String script =
        """
        cp -R 'my programs' plain # Java 17 archives nothing from a jar with a space in its path.
        for memory in 1g 64g; do
          BROOD_OPTS="-XX:MaxRAM=$memory -Xlog:class+load" plain/bin/brood check -q f -k ant |
            grep 'picocli.CommandLine source'
        done
        ls .cache/brood | wc -l
        find 'my programs' -newer links
        HOME=/dev/null brood info f --json | grep -c '"keys" : 2'
        """;
    assertThat(shell(script)).matches("(.*source: shared objects file\n){2} *2\n1\n");
  }

  @Test
  void aJavaThatCannotStartIsAnErrorAndNeverStatusOne() throws IOException {
    String script =
        """
        BROOD_OPTS=-Xmx8gb brood check f --key ant 2>/dev/null; echo $?
        _JAVA_OPTIONS=-Xmx8gb brood info f 2>/dev/null; echo $?
        JAVA_HOME=/nowhere brood check f --key ant 2>/dev/null; echo $?
        _JAVA_OPTIONS=-XX:+UseG1GC brood check f --key ant 2>/dev/null; echo $?
        BROOD_OPTS=-Xmx8gb brood dedup
        """;
    assertThat(shell(script)).matches("2\n2\n2\nant\n0\nbrood: .*-Xmx8gb.*\n");
  }

  @Test
  void stoppingTheLauncherStopsCheck() throws IOException {
    String script =
        """
        mkfifo in out
        brood check -q f <in >out & exec 3>in 4<out
        echo ant >&3; read -r line <&4; echo $line
        kill $!; wait $! 2>/dev/null; echo $?
        cat <&4
        """;
    assertThat(shell(script)).isEqualTo("ant\n143\n");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void progressShowsOnATerminalAndNowhereElse() throws IOException {
    assumeInstalled("script");
    // More than a pipe holds, so the pause begins only when the command is reading.
    String slowBuild = "(seq 100000; sleep 1.2; seq 9) | brood build -o slow";
    assertThat(shell("script -qec '" + slowBuild + "' /dev/null"))
        .containsPattern("reading: \\d+ kB in 0:00:\\d\\d");
    assertThat(shell(slowBuild)).startsWith("slow holds");
  }

  @Test
  void hasAManPageAndCompletionForEachCommand() throws IOException {
    Path share = home.resolve("my programs/share");
    for (String command : Brood.subcommands().keySet()) {
      assertThat(share.resolve("man/man1/brood.1")).content().contains("brood\\-" + command);
      assertThat(share.resolve("man/man1/brood-" + command + ".1"))
          .content()
          .contains("\\-\\-help");
    }
    String complete =
        """
        . 'my programs/share/bash-completion/completions/brood'
        COMP_LINE='brood dedup --rep' COMP_WORDS=(brood dedup --rep) COMP_CWORD=2
        _complete_brood 2>/dev/null; echo "${COMPREPLY[@]}"
        """;
    assertThat(shell(complete)).isEqualTo("--repeats\n");
    assumeInstalled("mandoc");
    assertThat(shell("mandoc -T lint -W error 'my programs'/share/man/man1/*")).isEmpty();
  }

  @Test
  void runsAGroupThatOutlivesItsLeader() throws IOException {
    Path demo = Path.of("../server/demo").toAbsolutePath();
    assertThat(shell("BROOD=brood '" + demo + "' " + GroupPorts.first()))
        .endsWith("Nothing was lost.\n");
  }

  @Test
  void aLargeServerKeepsItsYoungGenerationSmall() throws IOException {
    String script =
        """
        JAVA_TOOL_OPTIONS=-XX:MaxRAM=8g BROOD_OPTS=-XX:+PrintFlagsFinal brood serve --help 2>&1 |
          awk '$2 == "MaxNewSize" { print $4 }'
        """;
    assertThat(shell(script)).isEqualTo((32 << 20) + "\n");
  }

  @Test
  void theUnitIsValidAndItsCommandServes() throws IOException {
    String unit = Files.readString(home.resolve("my programs/lib/systemd/system/brood.service"));
    Files.writeString(
        home.resolve("brood.service"),
        unit.replace("/usr/local", home.toString()).replace("/var/lib", home + "/var"));
    String script =
        """
        BROOD_SERVE_OPTS='--port 0'
        mkfifo log
        eval "exec $(sed -n 's/^ExecStart=//p' brood.service)" 2>log &
        exec 3<log; grep -m1 -o 'listening on' <&3
        kill $!; wait $!; echo $?
        """;
    assertThat(shell(script)).isEqualTo("listening on\n0\n");
    assumeInstalled("systemd-analyze");
    assertThat(shell("systemd-analyze verify --man=no ./brood.service 2>&1 | grep brood"))
        .isEmpty();
  }
}

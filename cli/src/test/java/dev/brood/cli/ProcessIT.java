package dev.brood.cli;

import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shaded jar in real processes, run from a shell in which {@code brood} starts it. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 300, threadMode = ThreadMode.SEPARATE_THREAD)
class ProcessIT {
  @TempDir Path dir;

  private Process start(String script) throws IOException {
    String brood =
        "brood() { (exec \"$JAVA\" $HEAP -XX:TieredStopAtLevel=1 -jar \"$JAR\" \"$@\"); }\n";
    Path file = Files.writeString(dir.resolve("script"), brood + script);
    ProcessBuilder builder = new ProcessBuilder("bash", file.toString());
    builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    builder.environment().put("JAR", Path.of("target/brood.jar").toAbsolutePath().toString());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    return builder.directory(dir.toFile()).redirectErrorStream(true).start();
  }

  private String shell(String script) throws IOException {
    Process process = start(script);
    process.getOutputStream().close();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void hashNotPortable_keysDoNotDependOnTheLocale() throws IOException {
    String script =
        """
        printf 'é\\nx\\377\\n' | LC_ALL=C.UTF-8 brood build -q -o f --rate 1e-9 --encoding bytes
        LC_ALL=C brood check -q f --key é --key è
        LC_ALL=C.UTF-8 brood check -qc f --encoding bytes --key=$'x\\377' --key $'x\\376'
        """;
    assertThat(shell(script)).isEqualTo("é\n1\n");
  }

  @Test
  void addsAtOnceLoseNothing() throws IOException {
    piping("", "build", "-o", dir.resolve("f"));
    String script =
        """
        ln -s f link
        for i in 1 2; do
          (sleep 1; seq ${i}000 ${i}499) | brood add -q f &
          seq ${i}500 ${i}999 | brood add -q link &
        done
        wait
        brood check -qc f <(seq 1000 2999)
        ls -A
        """;
    assertThat(shell(script)).isEqualTo("2000\nf\nlink\nscript\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--column 1"})
  void dedupPrintsEachLineBeforeTheInputEnds(String options) throws Exception {
    Process process = start("brood dedup -q " + options);
    try (BufferedReader out = process.inputReader(UTF_8);
        Writer in = process.outputWriter(UTF_8)) {
      in.append("a,1\n").flush();
      assertThat(out.readLine()).isEqualTo("a,1");
      in.append("a,1\nb,2\nc").flush();
      assertThat(out.readLine()).isEqualTo("b,2");
    }
    process.waitFor();
  }

  @Test
  void outputThatClosesOrFailsSavesNoState() throws IOException {
    String script =
        """
        seq 1000000 | brood dedup --state s | head -1; echo ${PIPESTATUS[1]}
        seq 10 | LC_ALL=C brood dedup --state s >/dev/full; echo $?
        ls -A
        """;
    assertThat(shell(script))
        .isEqualTo("1\n141\nbrood: standard output: No space left on device\n2\nscript\n");
  }

  @Test
  void streamStateLostOnRestart_aStopSavesAndACrashOnlyRepeats() throws IOException {
    String script =
        """
        mkfifo in
        run() {
          : >out
          "$JAVA" -jar "$JAR" dedup -q --state s <in >out & exec 3>in
          seq $2 >&3
          until grep -qx $2 out; do sleep 0.1; done
          kill -$1 $!; wait $! 2>/dev/null; exec 3>&-
        }
        run TERM 5000
        run KILL 7000
        seq 10000 | brood dedup -q --state s | sed -n '1p;$p'
        """;
    assertThat(shell(script)).isEqualTo("5001\n10000\n");
  }

  @Test
  void aSmallHeapBuildsFromAPipeOrFailsInOneLine() throws IOException {
    String script =
        """
        HEAP=-Xmx32m
        seq 4000000 | brood build -o f
        seq 4000000 | brood dedup 2>&1 >/dev/null; echo ${PIPESTATUS[1]}
        """;
    assertThat(shell(script).lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("f holds 4,000,000 keys"),
            line -> assertThat(line).startsWith("brood: out of memory"),
            line -> assertThat(line).isEqualTo("2"));
  }

  @Test
  void printingIntoAnInputIsRefused() throws IOException {
    piping("a\n", "build", "-o", dir.resolve("f"));
    String script =
        """
        echo b >list; ln list alias
        brood check -v f list >>alias; echo $?
        brood dedup <list >>list; echo $?
        brood check f --key a >>f; echo $?
        brood build -o list --force <list; echo $?
        cat list
        """;
    assertThat(shell(script))
        .isEqualTo(
            """
            brood: list is both read and printed to; send the output to another file
            2
            brood: standard input is both read and printed to; send the output to another file
            2
            brood: f is both read and printed to; send the output to another file
            2
            brood: list is also an input, and would be overwritten
            2
            b
            """);
  }

  @Test
  void aNewFileIsNoMoreReadableThanItsInput() throws IOException {
    String script =
        """
        umask 022; echo a >open; echo b >secret; chmod 600 secret
        brood build -q open -o public
        brood build -q open secret -o private
        brood merge -q private -o merged
        brood dedup -q --state state <secret >/dev/null
        stat -c '%a %n' public private merged state*
        """;
    assertThat(shell(script))
        .isEqualTo("644 public\n600 private\n600 merged\n600 state\n600 state.previous\n");
  }

  @Test
  void aStoppedCommandLeavesNoHiddenFile() throws IOException {
    piping("a\n", "build", "-o", dir.resolve("f"));
    String script =
        """
        mkfifo in
        "$JAVA" -jar "$JAR" add f in & exec 3>in
        ls -A | grep -c '^[.]'
        kill $!; wait $!
        ls -A | grep -c '^[.]'
        """;
    assertThat(shell(script)).isEqualTo("1\n0\n");
  }

  @Test
  void aFullDiskLeavesTheFilterIntact() throws IOException {
    piping("a\n", "build", "-o", dir.resolve("f"));
    byte[] before = Files.readAllBytes(dir.resolve("f"));
    assertThat(shell("ulimit -f 64; seq 100000 | LC_ALL=C brood add f; echo $?; ls -A"))
        .isEqualTo("brood: f: File too large\n2\nf\nscript\n");
    assertThat(dir.resolve("f")).hasBinaryContent(before);
  }
}

package dev.brood.cli;

import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real processes show: signals, pipes, locks, limits and permissions. */
@Tag("slow")
class ProcessIT extends InShell {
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
  void aLongPreambleAndLongNamesNeedLittleHeap() throws IOException {
    String script =
        """
        HEAP=-Xmx32m
        long=$(printf %01000d 0)
        table() { yes "## $long" | head -60000; printf 'id,name\\n1,a\\n'; }
        table | brood dedup -q --column name
        table | brood dedup -q --column 2 --header --comment '#'
        long=$(printf %0100000d 0)
        for i in $(seq 1000); do echo "{\\"$i$long\\":0,\\"id\\":1}"; done | brood dedup -q --field id | wc -l
        """;
    assertThat(shell(script)).isEqualTo("id,name\n1,a\nid,name\n1,a\n1\n");
  }

  @Test
  void aGrowingTableHasOneHeaderInAFileThatIsAppendedTo() throws IOException {
    String script =
        """
        for rows in 'id,n\\n1,a' '\\n2,b\\n'; do
          printf "$rows" >>log; brood dedup -q log --growing --state s --column id >>clean
        done
        cat clean
        """;
    assertThat(shell(script)).isEqualTo("id,n\n1,a\n2,b\n");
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

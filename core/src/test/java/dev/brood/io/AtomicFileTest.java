package dev.brood.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.brood.io.AtomicFile.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AtomicFileTest {
  private Path folder;
  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path temporary) {
    folder = temporary;
    file = folder.resolve("data");
  }

  @Test
  void theOldBytesStayUntilTheNewAreWhole() throws IOException {
    write(file, "old");

    AtomicFile.replace(
        file,
        out -> {
          out.write(new byte[1 << 20]);
          assertThat(file).hasContent("old");
        });

    assertThat(file).hasSize(1 << 20);
    assertThat(folder.toFile().list()).containsExactly("data");
  }

  @Test
  void aFailureLeavesTheOldFileAndNoLitter() throws IOException {
    write(file, "old");

    assertThatIOException()
        .isThrownBy(
            () ->
                AtomicFile.replace(
                    file,
                    out -> {
                      out.write(new byte[1 << 20]);
                      throw new IOException("disk full");
                    }))
        .withMessage("disk full");

    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("data");
  }

  @Test
  void namesWhatIsWrongWithTheTarget() {
    assertThatIOException()
        .isThrownBy(() -> write(folder, "new"))
        .withMessageContaining("not a regular file");
    assertThatIOException()
        .isThrownBy(() -> write(file.resolve("below"), "new"))
        .withMessageContaining("no such directory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rw-------", "rw-rw-rw-", "r--r-----"})
  @DisabledOnOs(OS.WINDOWS)
  void keepsPermissions(String permissions) throws IOException {
    write(file, "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));

    write(file, "new");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo(permissions);
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void keepsTheOwnerWhenRootReplacesAServicesFile() throws IOException {
    write(file, "old");
    Files.setAttribute(file, "unix:uid", 1234);
    Files.setAttribute(file, "unix:gid", 5678);

    write(file, "new");

    assertThat(Files.readAttributes(file, "unix:uid,gid"))
        .isEqualTo(Map.of("uid", 1234, "gid", 5678));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void followsALinkWhetherOrNotItsTargetExists() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), file.getFileName());
    for (String text : List.of("first", "second")) {
      write(link, text);

      assertThat(link).isSymbolicLink();
      assertThat(file).hasContent(text);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void refusesALoopOfLinks() throws IOException {
    Files.createSymbolicLink(file, file);

    assertThatIOException()
        .isThrownBy(() -> write(file, "new"))
        .withMessageContaining("symbolic links");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aNewFileCanBeForItsOwnerAlone() throws IOException {
    AtomicFile.replace(file, Access.OWNER_ONLY, out -> out.write(1));

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyAFileSystemThatCannotSyncADirectoryIsExcused() {
    // Like CIFS, procfs answers EINVAL.
    assertThatNoException().isThrownBy(() -> AtomicFile.forceDirectory(Path.of("/proc")));
    assertThatIOException().isThrownBy(() -> AtomicFile.forceDirectory(file));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFailedSyncAfterTheRenameIsThrownOnlyToThoseWhoAsk() throws IOException {
    Path way = folder.resolve("way");
    // Reroutes the directory's path through the target, so the rename leaves no directory to sync.
    AtomicFile.Content content =
        out -> {
          out.write('x');
          link(file, folder);
          link(way, file);
        };

    link(way, folder);
    AtomicFile.replace(way.resolve("data"), content);
    assertThat(file).hasContent("x");

    link(way, folder);
    assertThatIOException()
        .isThrownBy(() -> AtomicFile.replaceDurably(way.resolve("data"), Access.DEFAULT, content));
  }

  private static void link(Path link, Path directory) throws IOException {
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, directory.resolve("."));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @DisabledOnOs(OS.WINDOWS)
  void aWriterThatIsStoppedLeavesNothingForGood(boolean killed) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process writer =
        new ProcessBuilder(java, "-cp", classPath, StuckWriter.class.getName(), file.toString())
            .start();
    try {
      assertThat(writer.getInputStream().read()).isEqualTo('\n');
      write(file, "beside a live writer");
      assertThat(folder.toFile().list()).hasSize(2);

      if (killed) {
        writer.toHandle().destroyForcibly();
        writer.waitFor();
        write(file, "after a dead one");
      } else {
        writer.toHandle().destroy();
        writer.waitFor();
      }

      assertThat(folder.toFile().list()).containsExactly("data");
    } finally {
      writer.destroyForcibly();
    }
  }

  static final class StuckWriter {
    public static void main(String[] args) throws IOException {
      AtomicFile.cleanUpOnExit();
      AtomicFile.replace(
          Path.of(args[0]),
          out -> {
            System.out.println();
            out.write(System.in.read());
          });
    }
  }

  private static void write(Path target, String text) throws IOException {
    AtomicFile.replace(target, out -> out.write(text.getBytes(UTF_8)));
  }
}

package dev.brood.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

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

  private static void write(Path target, String text) throws IOException {
    AtomicFile.replace(target, out -> out.write(text.getBytes(UTF_8)));
  }
}

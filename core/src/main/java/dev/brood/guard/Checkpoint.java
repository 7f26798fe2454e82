package dev.brood.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.CuckooFilter;
import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import dev.brood.io.AtomicFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A file of two containers: a store's version, and then the filter that matches it. */
final class Checkpoint {
  private Checkpoint() {}

  static void save(Path file, String version, CuckooFilter filter) throws IOException {
    AtomicFile.replace(
        file,
        out -> {
          ContainerWriter label = new ContainerWriter(out, new Header(Kind.CHECKPOINT, 0, 0));
          label.section(version.getBytes(UTF_8));
          label.finish();
          filter.writeTo(out);
        });
  }

  /** The saved filter, unless there is no file or it was saved at another version. */
  static Optional<CuckooFilter> load(Path file, String version) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      byte[] saved = ContainerReader.read(in, Checkpoint::readVersion);
      return Arrays.equals(saved, version.getBytes(UTF_8))
          ? Optional.of(CuckooFilter.readFrom(in))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static byte[] readVersion(ContainerReader label) throws IOException {
    label.header().require(Kind.CHECKPOINT);
    return label.bytes();
  }
}

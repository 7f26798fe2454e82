package dev.brood.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.brood.CuckooFilter;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Saves to a local folder through a file system that can fail, directly and under ViewFs. */
@Tag("slow")
class FailedSaveTest {
  private static volatile SaveFault fault = SaveFault.NONE;

  private final SparkSession spark = Sessions.shared();
  private final CuckooFilter old = CuckooFilter.create(10, 0.01);
  private final CuckooFilter next = CuckooFilter.create(20, 0.01);

  @TempDir private Path folder;

  private enum SaveFault {
    NONE,
    WRITE_THROWS,
    RENAME_THROWS,
    RENAME_SAYS_NO
  }

  /** Like an object store's connector, it leaves replacing a file to Hadoop's default. */
  public static final class FailingFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("failing:///");
    }

    /** The inherited status reads permissions only from a {@code file:} path. */
    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      FileStatus status = super.getFileStatus(path);
      return new FileStatus(status.getLen(), status.isDirectory(), 1, 0, 0, makeQualified(path));
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      if (fault == SaveFault.RENAME_THROWS) {
        throw new IOException("the store is away");
      }
      return fault != SaveFault.RENAME_SAYS_NO && super.rename(from, to);
    }

    @Override
    protected OutputStream createOutputStreamWithMode(
        org.apache.hadoop.fs.Path path, boolean append, FsPermission permission)
        throws IOException {
      OutputStream file = super.createOutputStreamWithMode(path, append, permission);
      return new FilterOutputStream(file) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          if (fault == SaveFault.WRITE_THROWS) {
            throw new IOException("the store is full");
          }
          file.write(bytes, offset, length);
        }
      };
    }
  }

  @BeforeEach
  void mount() {
    fault = SaveFault.NONE;
    spark.conf().set("fs.failing.impl", FailingFileSystem.class.getName());
    spark.conf().set("fs.viewfs.impl.disable.cache", true);
    spark.conf().set("fs.viewfs.mounttable.default.link./filters", "failing://" + folder);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileIsReplaced(boolean mounted) throws IOException {
    String path = saveOld(mounted);
    SparkFilters.save(next, path);
    assertThat(SparkFilters.load(path).toByteArray()).isEqualTo(next.toByteArray());
    assertThat(files()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedWriteLeavesTheOldFilter(boolean mounted) throws IOException {
    String path = saveOld(mounted);
    fault = SaveFault.WRITE_THROWS;
    assertThatIOException()
        .isThrownBy(() -> SparkFilters.save(next, path))
        .withMessageContaining("is full");
    assertThat(SparkFilters.load(path).toByteArray()).isEqualTo(old.toByteArray());
    assertThat(files()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedRenameLeavesTheNewFilterAndSaysWhere(boolean mounted) throws IOException {
    for (SaveFault kind : List.of(SaveFault.RENAME_THROWS, SaveFault.RENAME_SAYS_NO)) {
      String path = saveOld(mounted);
      fault = kind;
      var failure = assertThatIOException().isThrownBy(() -> SparkFilters.save(next, path));

      assertThat(files()).hasSize(1);
      Path left = files().get(0);
      assertThat(left).hasBinaryContent(next.toByteArray());
      failure.withMessageContaining(left.getFileName().toString());
      assertThatIOException()
          .isThrownBy(() -> SparkFilters.load(path))
          .withMessageContaining(left.getFileName().toString());
      Files.delete(left);
    }
  }

  private String saveOld(boolean mounted) throws IOException {
    fault = SaveFault.NONE;
    String path = (mounted ? "viewfs:///filters" : "failing://" + folder) + "/ids.brood";
    SparkFilters.save(old, path);
    return path;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}

package dev.brood.cli.input;

import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.text.Compression;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A file that is read from its start to its end. The name {@code -} stands for standard input. */
public record WholeFile(Path file, InputStream standardInput) implements ContentSource {
  @Override
  public String name() {
    return isPiped() ? "standard input" : file.toString();
  }

  @Override
  public InputStream open(Progress progress) throws IOException {
    return Compression.undo(
        new FilterInputStream(isPiped() ? standardInput : Files.newInputStream(file)) {
          private boolean ended;

          /** Never reads past the end, which a terminal would wait at. */
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = ended ? -1 : in.read(bytes, offset, length);
            ended = count < 0;
            progress.advance(Math.max(0, count));
            return count;
          }

          /** A file's channel would fail to seek in a pipe. */
          @Override
          public int available() {
            return 0;
          }

          @Override
          public void close() throws IOException {
            if (!isPiped()) {
              in.close();
            }
          }
        });
  }

  /** The file's length, or {@link Progress#UNKNOWN} for a pipe. Refuses a file that is missing. */
  public long bytes() throws IOException {
    if (isPiped()) {
      return Progress.UNKNOWN;
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (attributes.isDirectory()) {
      throw new FileSystemException(file.toString(), null, "is a directory");
    }
    return attributes.isRegularFile() ? attributes.size() : Progress.UNKNOWN;
  }

  private boolean isPiped() {
    return file.equals(InputFiles.STANDARD_INPUT);
  }
}

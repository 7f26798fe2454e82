package dev.brood.cli.dedup;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.brood.cli.dedup.Destination.Target;
import dev.brood.cli.input.WholeFile;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Signature;
import dev.brood.cli.shell.Units;
import dev.brood.io.AtomicFile;
import dev.brood.io.AtomicFile.Access;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run's output files so that they and the state change together.
 *
 * <p>Lines first go to a hidden file beside their output, which is forced to disk. Saving the
 * state, with a {@link Receipt} that names that file, is the commit. Then the lines are published,
 * by this run or, after a crash, by the next. The state will never let those lines through again,
 * so an output that it has a receipt for is added to, and never replaced.
 */
final class OutputFiles implements Closeable {
  private static final String PREFIX = ".brood-";
  private static final String SUFFIX = ".part";
  static final String STAGED_NAME = Pattern.quote(PREFIX) + "[0-9a-f-]+" + Pattern.quote(SUFFIX);

  private final Map<String, Receipt> receipts;
  private final Path base;
  private final String run = Long.toHexString(new SecureRandom().nextLong());
  private final Thread cleaner = new Thread(this::abandon, "brood-clean");

  /** The hidden file of each output that is not committed. Guarded by this. */
  private final Map<Path, Path> staged = new LinkedHashMap<>();

  private boolean abandoned;
  private int written;
  private int extended;
  private int left;

  /** Prints the lines of some of a target's inputs. */
  interface Printing {
    Printed printTo(List<WholeFile> inputs, OutputStream out, long lastHeader) throws IOException;
  }

  /** How a rerun is known. */
  enum InputKind {
    /** By their stamps, or if they were copied, their content. */
    FILES,
    /** By their content. A signal may end the run before the files that are named beside them. */
    STREAMS,
    /** Never, since what is read is new even if it reads the same. */
    LOGS
  }

  /** With a checksum of the input. */
  record Printed(long content, long lastHeader, boolean hasNewLines) {}

  /** The receipts name their files as from the directory {@code base}. */
  OutputFiles(Map<String, Receipt> receipts, Path base) {
    this.receipts = receipts;
    this.base = base;
  }

  /** Finishes what a crash after the last commit left undone. */
  static void recover(Map<String, Receipt> receipts, Path base) throws IOException {
    for (Map.Entry<String, Receipt> each : receipts.entrySet()) {
      each.getValue().publish(base.resolve(each.getKey()));
    }
  }

  /** Refuses to replace lines that a state may never print again. */
  void requireKnown(List<Target> targets) throws IOException {
    for (Target target : targets) {
      if (Signature.hasContent(target.file()) && receipt(target) == null) {
        throw new IOException(
            target.file()
                + " would be replaced, and its lines may never be printed again; move it away, or choose another output");
      }
    }
  }

  /** Deletes the hidden files that earlier runs left for these outputs, and did not commit. */
  void clean(List<Target> targets) throws IOException {
    Set<Path> stems = new HashSet<>();
    for (Target target : targets) {
      stems.add(stem(Destination.real(target.file())));
    }
    for (Path directory : directories(stems)) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(directory, PREFIX + "*-*" + SUFFIX)) {
        for (Path file : files) {
          if (stems.contains(Path.of(file.toString().replaceFirst("-[^-]*$", "")))) {
            Files.delete(file);
          }
        }
      }
    }
  }

  /** From now on, Ctrl-C and SIGTERM delete what is not committed. */
  void cleanUpOnExit() {
    Runtime.getRuntime().addShutdownHook(cleaner);
  }

  /**
   * Stages a target's lines, but for those of the inputs that it has finished.
   *
   * @return a checksum of the input
   */
  long write(Target target, InputKind kind, Access access, Printing printing) throws IOException {
    Receipt last = receipt(target);
    Set<Long> finished = last == null ? Set.of() : last.stamps();
    Set<Long> stamps = new HashSet<>(finished);
    List<WholeFile> unread = new ArrayList<>(target.inputs());
    for (int i = unread.size() - 1; kind == InputKind.FILES && i >= 0; i--) {
      long stamp = Receipt.stamp(unread.get(i).file());
      stamps.add(stamp);
      if (finished.contains(stamp)) {
        unread.remove(i);
      }
    }
    if (last != null && unread.isEmpty()) {
      left++;
      return last.content();
    }
    Path output = Destination.real(target.file());
    long offset = last != null && Files.exists(output) ? Files.size(output) : 0;
    Path lines = Path.of(stem(output) + "-" + run + SUFFIX);
    try (FileChannel file = create(output, lines, access)) {
      Lines out = new Lines(target, target.compression().onto(new Unclosed(file)));
      Printed printed =
          printing.printTo(unread, out, last != null && offset > 0 ? last.header() : 0);
      out.close();
      boolean isRerun =
          last != null
              && kind != InputKind.LOGS
              && !printed.hasNewLines
              && printed.content == last.content();
      if (isRerun || (offset > 0 && out.isEmpty)) {
        unstage(output);
        left++;
      } else {
        file.force(true);
        written += offset == 0 ? 1 : 0;
        extended += offset == 0 ? 0 : 1;
      }
      String name = String.valueOf(lines.getFileName());
      receipts.put(
          key(output), new Receipt(stamps, printed.content, printed.lastHeader, name, offset));
      return printed.content;
    }
  }

  /** Runs the action that commits, and then publishes all that is staged. */
  synchronized void commit(Sieve.FileAction save) throws IOException {
    requireRunning();
    for (Path lines : staged.values()) {
      if (!Files.exists(lines)) {
        throw new IOException(lines + " is gone; does another run write the same output?");
      }
    }
    Set<Path> directories = directories(staged.keySet());
    for (Path directory : directories) {
      AtomicFile.forceDirectory(directory);
    }
    save.run();
    List<Path> committed = List.copyOf(staged.keySet());
    staged.clear();
    for (Path output : committed) {
      try {
        Objects.requireNonNull(receipts.get(key(output))).publish(output);
      } catch (IOException e) {
        throw Errors.in(output, e);
      }
    }
    for (Path directory : directories) {
      AtomicFile.forceDirectory(directory);
    }
  }

  /** The end of a summary. */
  String notes() {
    return (written == 0 ? "" : "; wrote " + Units.formatCount(written, "file"))
        + (extended == 0 ? "" : "; added to " + Units.formatCount(extended, "file"))
        + (left == 0 ? "" : "; left " + Units.formatCount(left, "finished file") + " alone");
  }

  @Override
  public void close() {
    abandon();
  }

  private synchronized FileChannel create(Path output, Path lines, Access access)
      throws IOException {
    requireRunning();
    boolean inherits =
        Files.exists(output)
            && Files.getFileAttributeView(output, PosixFileAttributeView.class) != null;
    FileChannel file =
        FileChannel.open(
            lines,
            Set.of(CREATE_NEW, WRITE),
            (inherits ? Access.OWNER_ONLY : access).attributesFor(lines));
    staged.put(output, lines);
    if (inherits) {
      Files.setPosixFilePermissions(lines, Files.getPosixFilePermissions(output));
    }
    return file;
  }

  private synchronized void unstage(Path output) throws IOException {
    Path lines = staged.remove(output);
    if (lines != null) {
      Files.delete(lines);
    }
  }

  private synchronized void abandon() {
    abandoned = true;
    staged.values().forEach(lines -> lines.toFile().delete());
    staged.clear();
  }

  private void requireRunning() throws IOException {
    if (abandoned) {
      throw new IOException("stopped before the outputs were written");
    }
  }

  private @Nullable Receipt receipt(Target target) throws IOException {
    return receipts.get(key(Destination.real(target.file())));
  }

  private String key(Path output) {
    return base.relativize(output).toString();
  }

  /** A hash stands for the name, which may be too long to add to. */
  private static Path stem(Path output) {
    long name = Hashing.xxh3_64().hashCharsToLong(String.valueOf(output.getFileName()));
    return output.resolveSibling(PREFIX + Long.toHexString(name));
  }

  private static Set<Path> directories(Set<Path> files) {
    return files.stream()
        .map(file -> Objects.requireNonNull(file.getParent()))
        .collect(Collectors.toSet());
  }

  /** Lets a compressor be closed before its file is forced. */
  private static final class Unclosed extends BufferedOutputStream {
    Unclosed(FileChannel file) {
      super(Channels.newOutputStream(file));
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }

  /** Knows whether anything was written, and names the output in a failure. */
  private static final class Lines extends OutputStream {
    private final Target target;
    private final OutputStream out;
    boolean isEmpty = true;

    Lines(Target target, OutputStream out) {
      this.target = target;
      this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      isEmpty &= length == 0;
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        throw Errors.in(target.file(), e);
      }
    }

    @Override
    public void close() throws IOException {
      try {
        out.close();
      } catch (IOException e) {
        throw Errors.in(target.file(), e);
      }
    }
  }
}

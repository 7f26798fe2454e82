package dev.brood.cli.input.log;

import dev.brood.cli.input.log.LogPosition.Mark;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.text.BlockStream;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.Compression;
import dev.brood.cli.input.text.LineReader;
import dev.brood.cli.input.text.TextBuffer;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The lines of one of a log's files that follow the furthest mark that fits it. */
final class LogSegment implements ContentSource {
  /** The length of a mark's head and tail. It is part of the state's format. */
  private static final int MARKED_BYTES = 1024;

  final BasicFileAttributes attributes;
  @Nullable Mark resumedAt;
  boolean holdsBack;

  private final Path file;
  private final List<Mark> marks;
  private final boolean mayGrow;

  // These describe what has been passed on or skipped.
  private long offset;
  private long lines;
  private byte[] head = new byte[0];
  private byte[] tail = new byte[0];

  LogSegment(Path file, BasicFileAttributes attributes, List<Mark> marks, boolean mayGrow) {
    this.file = file;
    this.mayGrow = mayGrow;
    this.attributes = attributes;
    this.marks = marks.stream().sorted(Comparator.comparingLong(Mark::offset).reversed()).toList();
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public InputStream open(Progress progress) throws IOException {
    for (Mark mark : marks) {
      InputStream in = reopen();
      if (skipTo(in, mark.offset(), mark) && checksum(tail) == mark.tail()) {
        resumedAt = mark;
        lines = mark.lines();
        return new WholeLines(in, progress);
      }
      in.close();
    }
    return new WholeLines(reopen(), progress);
  }

  @Override
  public long linesBefore() {
    return resumedAt == null ? 0 : resumedAt.lines();
  }

  @Override
  public InputStream openTop() throws IOException {
    return new LogSegment(file, attributes, List.of(), mayGrow).open(Progress.hidden());
  }

  @Override
  public boolean holdBack(byte @Nullable [] last) throws IOException {
    if (!mayGrow) {
      return false;
    }
    long end = last == null ? 0 : offset - last.length;
    long linesLeft = last == null ? 0 : lines - ByteSearch.countLines(last, 0, last.length);
    try (InputStream in = reopen()) {
      if (!skipTo(in, end, null)) {
        throw changed();
      }
    }
    lines = linesLeft;
    holdsBack |= last != null;
    return true;
  }

  Mark mark() {
    return new Mark(offset, lines, checksum(head), checksum(tail));
  }

  private InputStream reopen() throws IOException {
    offset = 0;
    head = new byte[0];
    tail = new byte[0];
    InputStream in = Files.newInputStream(file);
    if (!Objects.equals(
        attributes.fileKey(), Files.readAttributes(file, BasicFileAttributes.class).fileKey())) {
      in.close();
      throw changed();
    }
    return Compression.undo(in);
  }

  private static IOException changed() {
    return new IOException("it was rotated while it was read; run again");
  }

  /** False if the file is shorter, or has another head than a mark that is given. */
  private boolean skipTo(InputStream in, long end, @Nullable Mark mark) throws IOException {
    byte[] first = in.readNBytes((int) Math.min(end, MARKED_BYTES));
    pass(first, 0, first.length);
    if (mark != null && checksum(head) != mark.head()) {
      return false;
    }
    for (long skipped = 1; skipped > 0 && offset < end - MARKED_BYTES; offset += skipped) {
      skipped = in.skip(end - MARKED_BYTES - offset);
    }
    byte[] last = in.readNBytes((int) Math.min(end - offset, MARKED_BYTES));
    pass(last, 0, last.length);
    return offset == end;
  }

  private void pass(byte[] bytes, int from, int to) {
    offset += to - from;
    int afterHead = Math.min(to, from + MARKED_BYTES - head.length);
    head = lastBytes(head, bytes, from, afterHead);
    tail = lastBytes(tail, bytes, Math.max(afterHead, to - MARKED_BYTES), to);
  }

  private static byte[] lastBytes(byte[] before, byte[] bytes, int from, int to) {
    int kept = Math.min(before.length, MARKED_BYTES - (to - from));
    byte[] last = Arrays.copyOfRange(before, before.length - kept, before.length + to - from);
    System.arraycopy(bytes, from, last, kept, to - from);
    return last;
  }

  private static int checksum(byte[] bytes) {
    Checksum checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }

  /** Passes bytes on only once the LF after them has been written, or can no longer come. */
  private final class WholeLines extends BlockStream {
    private final InputStream in;
    private final Progress progress;
    private final TextBuffer text = new TextBuffer();
    private int position;
    private int afterLastLine;
    private boolean ended;

    /** A writer that keeps its offset through a truncation leaves a hole of zeros in front. */
    private boolean inHole = offset == 0;

    WholeLines(InputStream in, Progress progress) {
      this.in = in;
      this.progress = progress;
    }

    @Override
    public int read(byte[] bytes, int at, int length) throws IOException {
      while (position == afterLastLine && !ended) {
        refill();
      }
      int count = Math.min(length, afterLastLine - position);
      System.arraycopy(text.bytes, position, bytes, at, count);
      position += count;
      return count == 0 && ended ? -1 : count;
    }

    private void refill() throws IOException {
      int rest = text.length - position;
      System.arraycopy(text.bytes, position, text.bytes, 0, rest);
      text.length = rest;
      text.reserve(MARKED_BYTES);
      int count = in.read(text.bytes, rest, text.bytes.length - rest);
      ended = count < 0;
      holdsBack = ended && rest > 0 && mayGrow;
      text.length += Math.max(0, count);
      progress.advance(Math.max(0, count));
      if (offset == 0) {
        requireEndsWithLf();
      }
      for (position = 0; inHole && position < text.length && text.bytes[position] == 0; ) {
        position++;
      }
      inHole &= position == text.length;
      int end = text.length;
      // The reader refuses a line that is too long.
      while (end > Math.max(rest, position)
          && text.bytes[end - 1] != '\n'
          && rest <= LineReader.MAX_RECORD_BYTES) {
        end--;
      }
      afterLastLine = end > rest || (ended && !mayGrow) ? end : position;
      lines += ByteSearch.countLines(text.bytes, position, afterLastLine);
      pass(text.bytes, 0, afterLastLine);
    }

    /** Looks at the file's first line. Any other line end would be held back for ever. */
    private void requireEndsWithLf() throws IOException {
      int mark = text.length > 1 ? ByteBuffer.wrap(text.bytes).getChar() : 0;
      if (mark == 0xFEFF || mark == 0xFFFE) {
        throw new IOException("--growing cannot follow UTF-16 or UTF-32");
      } else if (holdsBack
          && ByteSearch.indexOf(text.bytes, 0, text.length, '\r') < text.length - 2) {
        throw new IOException("--growing cannot follow lines that end with a CR alone");
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}

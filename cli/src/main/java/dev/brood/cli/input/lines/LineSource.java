package dev.brood.cli.input.lines;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.KeyBuilder;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordSource;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.LineReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plain lines and JSON Lines, in which a record is one line that ends with LF or CRLF. */
public final class LineSource implements RecordSource {
  private final LineReader reader;
  private final KeyFormat format;
  private final int comment;
  private final List<JsonPath> paths = new ArrayList<>();

  /** The comment character is negative if there is none. */
  public LineSource(LineReader reader, KeyFormat format, int comment) {
    this.reader = reader;
    this.format = format;
    this.comment = comment;
    for (String field : format.parts()) {
      paths.add(new JsonPath(field));
    }
  }

  @Override
  public @Nullable BatchStep read(Batch batch) throws IOException {
    return reader.appendTo(batch.text) ? this::parse : null;
  }

  private void parse(Batch batch) throws IOException {
    KeyBuilder keys = new KeyBuilder(batch, format);
    try (JsonRecords json = paths.isEmpty() ? null : new JsonRecords(batch, paths, keys)) {
      int length = batch.text.length;
      for (int start = 0; start < length; ) {
        try {
          start = parseLine(batch, start, length, keys, json);
        } catch (BadLineException e) {
          int end = ByteSearch.indexOf(batch.text.bytes, start, length, '\n') + 1;
          keys.reject(start, end, e);
          start = end;
        }
      }
    }
  }

  /** Returns where the next line starts. */
  private int parseLine(
      Batch batch, int start, int length, KeyBuilder keys, @Nullable JsonRecords json)
      throws IOException {
    byte[] text = batch.text.bytes;
    batch.lines++;
    int keyEnd = ByteSearch.lineEnd(text, start, length);
    int end = text[keyEnd] == '\n' ? keyEnd + 1 : keyEnd + 2;
    if (text[end - 1] != '\n') {
      if (format.mustBeText() && json == null) {
        throw BadLineException.loneCr(batch.lines);
      }
      end = ByteSearch.indexOf(text, keyEnd, length, '\n') + 1;
      keyEnd = text[end - 2] == '\r' ? end - 2 : end - 1;
      // To JSON, any CR is a space.
      while (json != null && keyEnd > start && text[keyEnd - 1] == '\r') {
        keyEnd--;
      }
    }
    int first = ByteSearch.afterBlanks(text, start, keyEnd);
    if (first == keyEnd) {
      keys.addBlank(start, end, json == null ? keyEnd - start : 0);
    } else if ((text[first] & 0xFF) != comment) {
      if (json == null && comment >= 0) {
        keyEnd = beforeComment(text, first, keyEnd);
      }
      keys.requireText(start, keyEnd, batch.lines);
      if (json == null) {
        batch.add(start, end, start, keyEnd - start);
      } else {
        json.add(start, keyEnd, end);
      }
    }
    return end;
  }

  /** As in a shell, a comment begins after a space or tab, so {@code page#top} has none. */
  private int beforeComment(byte[] text, int from, int to) {
    int at = from;
    while ((at = ByteSearch.indexOf(text, at + 1, to, comment)) < to) {
      if (ByteSearch.isBlank(text[at - 1])) {
        while (ByteSearch.isBlank(text[at - 1])) {
          at--;
        }
        return at;
      }
    }
    return to;
  }
}

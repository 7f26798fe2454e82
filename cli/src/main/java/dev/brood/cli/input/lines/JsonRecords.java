package dev.brood.cli.input.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.brood.cli.input.records.BadLines;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.KeyBuilder;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.LineReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes the keys out of one batch of JSON Lines. Making a parser costs as much as reading a line,
 * so each path's parser runs on from line to line, and is checked to stop within the line. After a
 * failure each line gets parsers of its own, which cannot take it for the start of more.
 */
final class JsonRecords implements Closeable {
  private static final int MAX_DEPTH = 100_000;
  private static final String UNFINISHED =
      "the JSON does not end on this line; JSON Lines has one record a line, as jq -c writes";

  /** A factory keeps every name that it has seen, at a growing cost, so each batch has its own. */
  private final JsonFactory factory =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(LineReader.MAX_RECORD_BYTES)
                  .maxNumberLength(LineReader.MAX_RECORD_BYTES)
                  .maxNameLength(LineReader.MAX_RECORD_BYTES)
                  .maxNestingDepth(MAX_DEPTH)
                  .build())
          .build();

  private final Batch batch;
  private final int length;
  private final KeyBuilder keys;
  private final List<JsonPath> paths;
  private final List<JsonParser> parsers = new ArrayList<>();
  private int parsersStart;
  private int nextLineStart = -1;
  private boolean runsOn = true;

  JsonRecords(Batch batch, List<JsonPath> paths, KeyBuilder keys) {
    this.batch = batch;
    this.paths = paths;
    this.keys = keys;
    length = batch.text.length;
  }

  /** Adds the record on a line, whose line end runs from {@code jsonEnd} to {@code end}. */
  void add(int start, int jsonEnd, int end) throws IOException {
    try {
      readParts(start, jsonEnd);
    } catch (BadLineException e) {
      if (!runsOn) {
        throw e;
      }
      runsOn = false;
      readParts(start, jsonEnd);
    }
    nextLineStart = end;
    keys.addRecord(start, end);
  }

  private void readParts(int start, int jsonEnd) throws IOException {
    if (start != nextLineStart || !runsOn) {
      close();
      parsersStart = start;
      while (parsers.size() < paths.size()) {
        parsers.add(
            factory.createParser(batch.text.bytes, start, (runsOn ? length : jsonEnd) - start));
      }
    }
    keys.clear();
    for (int part = 0; part < paths.size(); part++) {
      readPart(part, jsonEnd);
    }
  }

  private void readPart(int part, int jsonEnd) throws IOException {
    JsonParser json = parsers.get(part);
    try {
      String value = paths.get(part).read(json, batch.lines);
      if (ByteSearch.afterBlanks(batch.text.bytes, position(json), jsonEnd) != jsonEnd) {
        throw bad("more than one JSON value; JSON Lines has one a line");
      } else if (value != null) {
        byte[] key = bytes(value);
        keys.set(part, batch.text.length, key.length);
        batch.text.append(key);
      }
    } catch (StreamConstraintsException e) {
      throw bad("nested deeper than the limit of " + MAX_DEPTH);
    } catch (JsonProcessingException e) {
      // What follows the colon speaks of the parser's own settings.
      String reason = e.getOriginalMessage().split(": ", -1)[0];
      throw bad(reason.startsWith("Unexpected end-of-input") ? UNFINISHED : "not JSON: " + reason);
    }
  }

  private BadLineException bad(String reason) {
    return new BadLineException(batch.lines, reason + BadLines.ADVICE);
  }

  private int position(JsonParser json) {
    return parsersStart + (int) json.currentLocation().getByteOffset();
  }

  /** Texts that were cut inside different emoji stay distinct; as UTF-8 both would end in "?". */
  private static byte[] bytes(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (Character.isSurrogate(value.charAt(i))
          && Character.isBmpCodePoint(value.codePointAt(i++))) {
        // No UTF-8 text holds the byte FF.
        return ("\u00ff" + Arrays.toString(value.chars().toArray())).getBytes(ISO_8859_1);
      }
    }
    return value.getBytes(UTF_8);
  }

  @Override
  public void close() throws IOException {
    for (JsonParser json : parsers) {
      json.close();
    }
    parsers.clear();
  }
}

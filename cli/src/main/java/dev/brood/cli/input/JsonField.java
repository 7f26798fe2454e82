package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes a key out of a line of JSON. Thread-safe. */
final class JsonField {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(RecordSource.MAX_RECORD_BYTES)
                  .build())
          .build();

  private final String path;
  private final JsonPointer pointer;
  private final boolean lossless;

  /**
   * @param path like {@code user.emails[0]}, or a JSON Pointer like {@code /user/emails/0}
   * @param lossless whether half a surrogate pair stays distinct; to a filter it is {@code ?}
   */
  JsonField(String path, boolean lossless) {
    this.lossless = lossless;
    this.path = path;
    pointer = JsonPointer.compile(path.startsWith("/") ? path : asPointer(path));
  }

  private static String asPointer(String dotted) {
    String steps = dotted.replaceAll("\\[(\\d+)]", ".$1").replaceFirst("^\\$?\\.", "");
    return "/" + steps.replace("~", "~0").replace("/", "~1").replace('.', '/');
  }

  /** A string's text, a number or boolean as written, and nothing for null. */
  byte[] read(byte[] text, int from, int to, int line) throws IOException {
    try (JsonParser json = JSON.createParser(text, from, to - from)) {
      JsonToken first = json.nextToken();
      String value = find(json, pointer, line);
      if (json.nextToken() != null) {
        throw new BadLineException(line, "more than one JSON value; JSON Lines has one a line");
      }
      if (value == null) {
        String hint = first == JsonToken.START_ARRAY ? "; the line is an array, not a record" : "";
        throw new BadLineException(line, "no field '" + path + "'" + hint);
      }
      return bytes(value);
    } catch (JsonProcessingException e) {
      boolean cutShort =
          e instanceof JsonEOFException || e.getOriginalMessage().contains("end-of-input");
      throw new BadLineException(
          line,
          cutShort
              ? "the JSON does not end on this line; JSON Lines has one whole record a line"
              : "not JSON: " + e.getOriginalMessage());
    }
  }

  private byte[] bytes(String value) {
    byte[] utf8 = value.getBytes(UTF_8);
    if (!lossless || value.equals(new String(utf8, UTF_8))) {
      return utf8;
    }
    // No UTF-8 text holds the byte FF.
    return ("\u00ff" + Arrays.toString(value.chars().toArray())).getBytes(ISO_8859_1);
  }

  /** Reads the current value to its end. Of repeated names the last counts, as in jq. */
  private @Nullable String find(JsonParser json, JsonPointer rest, int line) throws IOException {
    JsonToken token = json.currentToken();
    if (token == null || !token.isStructStart()) {
      return !rest.matches() ? null : token == JsonToken.VALUE_NULL ? "" : json.getText();
    }
    if (rest.matches()) {
      throw new BadLineException(line, "field '" + path + "' is an object or array, not a key");
    }
    String value = null;
    for (int index = 0; !json.nextToken().isStructEnd(); index++) {
      JsonPointer deeper;
      if (token == JsonToken.START_OBJECT) {
        deeper = rest.matchProperty(json.currentName());
        json.nextToken();
      } else {
        deeper = rest.matchElement(index);
      }
      if (deeper == null) {
        json.skipChildren();
      } else {
        value = find(json, deeper, line);
      }
    }
    return value;
  }
}

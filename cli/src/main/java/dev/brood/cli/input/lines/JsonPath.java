package dev.brood.cli.input.lines;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.brood.cli.input.records.BadLines;
import dev.brood.cli.input.text.BadLineException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in a JSON value a key is: {@code user.emails[0]}, or the pointer {@code /user/emails/0}.
 */
final class JsonPath {
  private final String path;

  /** A name may hold dots: {@code names[step][i]} is the one that covers {@code i + 1} steps. */
  private final String[][] names;

  /** For each step, the place in an array that it stands for, or -1. */
  private final int[] indexes;

  JsonPath(String path) {
    this.path = path;
    boolean isPointer = path.startsWith("/");
    List<String> steps = new ArrayList<>();
    if (isPointer) {
      for (String step : path.substring(1).split("/", -1)) {
        steps.add(step.replace("~1", "/").replace("~0", "~"));
      }
    } else {
      String dotted = path.replaceAll("\\[(\\d+)]", ".$1").replaceFirst("^\\$?\\.", "");
      steps.addAll(List.of(dotted.split("\\.", -1)));
    }
    indexes = new int[steps.size()];
    names = new String[steps.size()][];
    for (int from = 0; from < steps.size(); from++) {
      indexes[from] = steps.get(from).matches("\\d{1,9}") ? Integer.parseInt(steps.get(from)) : -1;
      names[from] = new String[isPointer ? 1 : steps.size() - from];
      for (int i = 0; i < names[from].length; i++) {
        names[from][i] = String.join(".", steps.subList(from, from + i + 1));
      }
    }
  }

  /**
   * Reads the next record to its end.
   *
   * @return a string's text, a number or boolean as written, an array or object as {@link
   *     CanonicalJson}, "" for null, and null if it is missing
   */
  @Nullable String read(JsonParser json, int line) throws IOException {
    JsonToken first = json.nextToken();
    if (first == JsonToken.START_OBJECT || (first == JsonToken.START_ARRAY && indexes[0] >= 0)) {
      return find(json, 0, line);
    }
    throw new BadLineException(
        line,
        first == JsonToken.START_ARRAY
            ? "an array, not a record; jq -c '.[]' makes JSON Lines of it"
            : "not a JSON object" + BadLines.ADVICE);
  }

  /** Of repeated names the last counts, as in jq. */
  private @Nullable String find(JsonParser json, int step, int line) throws IOException {
    JsonToken token = json.currentToken();
    if (!token.isStructStart()) {
      return step < indexes.length ? null : scalar(json);
    } else if (step == indexes.length) {
      return CanonicalJson.read(json);
    }
    String value = null;
    int valueStep = 0;
    for (int index = 0; !json.nextToken().isStructEnd(); index++) {
      int next = index == indexes[step] ? step + 1 : 0;
      if (token == JsonToken.START_OBJECT) {
        next = stepAfter(step, json.currentName());
        json.nextToken();
      }
      if (next == 0) {
        json.skipChildren();
        continue;
      }
      String found = find(json, next, line);
      if (value == null || next == valueStep) {
        value = found;
        valueStep = next;
      } else if (found != null && !found.equals(value)) {
        throw new BadLineException(
            line,
            "two fields match '%s'; give a pointer to one, such as /%s"
                .formatted(path, path.replace('.', '/')));
      }
    }
    return value;
  }

  /** 0 if the path does not go on with this name. */
  private int stepAfter(int step, String name) {
    for (int i = 0; i < names[step].length; i++) {
      if (names[step][i].equals(name)) {
        return step + i + 1;
      }
    }
    return 0;
  }

  /** Python writes NaN for a missing number. */
  private static String scalar(JsonParser json) throws IOException {
    String text = json.getText();
    boolean isNan = json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && text.equals("NaN");
    return isNan || json.hasToken(JsonToken.VALUE_NULL) ? "" : text;
  }
}

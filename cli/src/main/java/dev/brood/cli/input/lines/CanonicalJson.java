package dev.brood.cli.input.lines;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The one text of an array or object: no spaces, one spelling of each string, and members sorted by
 * name. Filters and states store its hash, so it must never change.
 *
 * <p>Sorting links pieces of text rather than copies them, so deep nesting takes linear time.
 */
final class CanonicalJson {
  private final Piece first = new Piece();
  private Piece last = first;

  private static final class Piece {
    final StringBuilder text = new StringBuilder();
    @Nullable Piece next;
  }

  private record OpenObject(CanonicalJson outer, SortedMap<String, CanonicalJson> members) {
    CanonicalJson close() {
      outer.last.text.append('{');
      String separator = "";
      for (CanonicalJson member : members.values()) {
        outer.last.text.append(separator);
        outer.last.next = member.first;
        outer.last = member.last;
        separator = ",";
      }
      outer.last.text.append('}');
      return outer;
    }
  }

  /** Reads from the current token to the end of its value. Of repeated names the last counts. */
  static String read(JsonParser json) throws IOException {
    Deque<OpenObject> open = new ArrayDeque<>();
    CanonicalJson current = new CanonicalJson();
    boolean afterValue = false;
    int depth = 0;
    for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
      boolean isName = token == JsonToken.FIELD_NAME;
      current.last.text.append(afterValue && !isName && !token.isStructEnd() ? "," : "");
      switch (token) {
        case START_OBJECT -> open.push(new OpenObject(current, new TreeMap<>()));
        case FIELD_NAME -> {
          current = new CanonicalJson();
          open.element().members.put(json.getText(), current);
          current.quote(json.getText()).append(':');
        }
        case END_OBJECT -> current = open.pop().close();
        case VALUE_STRING -> current.quote(json.getText());
        default -> current.last.text.append(json.getText());
      }
      afterValue = !isName && !token.isStructStart();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return current.joined();
      }
    }
  }

  private StringBuilder quote(String string) {
    JsonStringEncoder.getInstance().quoteAsString(string, last.text.append('"'));
    return last.text.append('"');
  }

  private String joined() {
    StringBuilder text = new StringBuilder();
    for (Piece piece = first; piece != null; piece = piece.next) {
      text.append(piece.text);
    }
    return text.toString();
  }
}

package dev.brood.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.resp.ProtocolException;
import dev.brood.server.resp.Request;
import dev.brood.server.resp.RequestParser;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/** Any bytes give requests or a protocol error, and the same ones however they arrive. */
public final class RequestFuzzer {
  private RequestFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<String> whole = parse(input, Math.max(1, input.length));
    if (!whole.equals(parse(input, 1)) || !whole.equals(parse(input, 7))) {
      throw new AssertionError("the split changes the requests: " + whole);
    }
  }

  /** The requests, and last the error if there is one. */
  public static List<String> parse(byte[] input, int piece) {
    RequestParser parser = new RequestParser();
    List<String> results = new ArrayList<>();
    try {
      for (int at = 0; at < input.length; at += piece) {
        parser.feed(Unpooled.wrappedBuffer(input, at, Math.min(piece, input.length - at)));
        for (Request request; (request = parser.next(1 << 20)) != null; ) {
          List<String> words = new ArrayList<>();
          Request kept = request.detached();
          for (int i = 0; i < kept.count(); i++) {
            words.add(new String(kept.copy(i), ISO_8859_1));
          }
          results.add(words.toString());
        }
      }
    } catch (ProtocolException e) {
      results.add(e.getMessage());
    }
    return results;
  }
}

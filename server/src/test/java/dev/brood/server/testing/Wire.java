package dev.brood.server.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * A client that shows replies as they are sent: {@code +OK}, {@code :1}, {@code -ERR ...}, a bulk
 * string's bytes as text, {@code nil}, or a list of those.
 */
public final class Wire implements Closeable {
  public final Socket socket;
  private final InputStream in;

  public Wire(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(120_000);
    in = new BufferedInputStream(socket.getInputStream());
  }

  public static String encode(List<?> words) {
    StringBuilder request = new StringBuilder("*" + words.size() + "\r\n");
    for (Object word : words) {
      String text = word instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : word.toString();
      request.append('$').append(text.length()).append("\r\n").append(text).append("\r\n");
    }
    return request.toString();
  }

  /** Runs a command whose words are parted by single spaces. */
  public String ask(String command) throws IOException {
    return call((Object[]) command.split(" ", -1)).toString();
  }

  public Object call(Object... words) throws IOException {
    send(encode(List.of(words)));
    return read();
  }

  /** Runs a command on the items {@code from} to {@code to - 1}, and counts the replies of 1. */
  public long ones(String command, int from, int to) throws IOException {
    long ones = 0;
    for (int start = from; start < to; start += 50_000) {
      List<Object> words = new ArrayList<>(List.of(command.split(" ", -1)));
      for (int item = start; item < Math.min(to, start + 50_000); item++) {
        words.add(item);
      }
      Object reply = call(words.toArray());
      if (!(reply instanceof List<?> answers)) {
        throw new IOException(command + " gave " + reply);
      }
      ones += answers.stream().filter(":1"::equals).count();
    }
    return ones;
  }

  /** The value after this name in the reply to a command such as CF.INFO, less any colon. */
  public String field(String command, String name) throws IOException {
    List<?> reply = (List<?>) call((Object[]) command.split(" ", -1));
    int at = Math.max(reply.indexOf(name), reply.indexOf("+" + name));
    return reply.get(at + 1).toString().replace(":", "");
  }

  public long items(String key) throws IOException {
    return Long.parseLong(field("CF.INFO " + key, "Number of items inserted"));
  }

  /** A position and its bytes, as CF.SCANDUMP gives them. */
  public record Chunk(long position, String bytes) {}

  public Chunk scanDump(String key, long position) throws IOException {
    List<?> reply = (List<?>) call("CF.SCANDUMP", key, position);
    return new Chunk(Long.parseLong(reply.get(0).toString().substring(1)), reply.get(1).toString());
  }

  /** The chunks that follow a position. */
  public List<Chunk> dump(String key, long from) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    for (Chunk next = scanDump(key, from);
        next.position != 0;
        next = scanDump(key, next.position)) {
      chunks.add(next);
    }
    return chunks;
  }

  /** Returns the last reply. */
  public String load(String key, List<Chunk> chunks) throws IOException {
    String reply = "";
    for (Chunk chunk : chunks) {
      reply = call("CF.LOADCHUNK", key, chunk.position, chunk.bytes).toString();
    }
    return reply;
  }

  public void send(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  public Object read() throws IOException {
    String line = line();
    if (line.equals("_") || line.equals("$-1") || line.equals("*-1")) {
      return "nil";
    }
    char type = line.charAt(0);
    if (type == '$' || type == '=') {
      String bytes = new String(in.readNBytes(Integer.parseInt(line.substring(1))), ISO_8859_1);
      line();
      return bytes;
    }
    if (type != '*' && type != '%' && type != '~') {
      return line;
    }
    List<Object> elements = new ArrayList<>();
    for (int left = Integer.parseInt(line.substring(1)) * (type == '%' ? 2 : 1); left > 0; left--) {
      elements.add(read());
    }
    return elements;
  }

  /** All that the server sends until it closes. */
  public String rest() throws IOException {
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.write(next);
    }
    return new String(line.toByteArray(), 0, line.size() - 1, ISO_8859_1);
  }
}

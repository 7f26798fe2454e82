package dev.brood.group.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A library in another language. Its script reads a line of commands with semicolons between them,
 * and prints a line with a number or E for each.
 */
final class ScriptClient implements GroupClient {
  private final Process process;

  ScriptClient(Path work, String interpreter, String script, List<Integer> ports)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(interpreter, script));
    ports.forEach(port -> command.add(port.toString()));
    process =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectError(work.resolve(script + ".log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  @Override
  public int[] run(List<String> commands) throws IOException {
    process.outputWriter().append(String.join(";", commands)).append('\n').flush();
    String line = process.inputReader().readLine();
    RunThreads.check(line != null, "a client's script has ended");
    return Arrays.stream(line.split(" ", -1))
        .mapToInt(word -> word.equals("E") ? UNKNOWN : Integer.parseInt(word))
        .toArray();
  }
}

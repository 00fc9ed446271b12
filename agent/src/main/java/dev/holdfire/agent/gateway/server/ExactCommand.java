package dev.holdfire.agent.gateway.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Keeps the bytes of a command's words. Hosts start servers without {@code LANG}, and on Linux a
 * JVM then turns each letter beyond ASCII into a question mark, as in a folder's name.
 */
public final class ExactCommand {
  private static final Path OWN_WORDS = Path.of("/proc/self/cmdline");

  private ExactCommand() {}

  /** The command is the end of this process's own. A shell rebuilds it from escapes if need be. */
  public static List<String> of(List<String> command) {
    if (command.stream().noneMatch(word -> word.contains("\uFFFD"))) {
      return command;
    }
    try {
      List<String> own =
          List.of(
              Files.readString(OWN_WORDS, ISO_8859_1).replaceFirst("\0\\z", "").split("\0", -1));
      // There are fewer if the JVM has read its arguments from a file.
      if (own.size() <= command.size()) {
        return command;
      }
      String words =
          own.stream()
              .skip(own.size() - command.size())
              .map(ExactCommand::escaped)
              .collect(Collectors.joining(" "));
      return List.of("/bin/sh", "-c", "exec " + words);
    } catch (IOException notLinux) {
      return command;
    }
  }

  private static String escaped(String bytes) {
    return bytes
        .chars()
        .mapToObj("\\%03o"::formatted)
        .collect(Collectors.joining("", "\"$(printf '", "')\""));
  }
}

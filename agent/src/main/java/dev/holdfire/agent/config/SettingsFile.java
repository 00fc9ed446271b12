package dev.holdfire.agent.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.log.Log;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A properties file as people save it. {@link java.util.Properties} would misread a byte order
 * mark, eat the backslashes of a Windows path, and give no line numbers.
 */
final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern LINE = Pattern.compile("([^=:\\s]*)\\s*[=:]?(.*)", Pattern.DOTALL);
  private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s#.*");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|([:=#!]))");

  private SettingsFile() {}

  static List<Assignment> read(Assignment config) {
    String path = config.value();
    if (path.isEmpty()) {
      return List.of();
    }
    List<Assignment> all = parse(decode(load(config)), path);
    // With prefixed keys in it, the file may be the application's own, and other keys are not ours.
    if (all.stream().anyMatch(line -> Assignment.hasPrefix(line.writtenKey()))) {
      all.removeIf(SettingsFile::isForeign);
    }
    for (Assignment line : all) {
      if (line.key().equals(Setting.CONFIG.key())) {
        throw new SettingsException(
            "holdfire.config in " + line.place() + ": one file cannot name another; remove it.");
      }
    }
    return all;
  }

  private static boolean isForeign(Assignment line) {
    boolean isForeign = !Assignment.hasPrefix(line.writtenKey());
    if (isForeign && line.setting().isPresent()) {
      Log.warnOnce(
          "Ignoring %s in %s: write holdfire.%s, like the other keys."
              .formatted(line.key(), line.place(), line.key()));
    }
    return isForeign;
  }

  private static byte[] load(Assignment config) {
    String problem;
    // Not java.nio.file: touching it in premain would preempt an application's own provider.
    try (InputStream in = new FileInputStream(config.value())) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length <= MAX_BYTES) {
        return bytes;
      }
      problem = config.value() + " is larger than 1 MB";
    } catch (IOException e) {
      problem = e.getMessage();
    }
    throw new SettingsException(
        "Cannot read the file that holdfire.config names in %s: %s. Name a readable properties file."
            .formatted(config.place(), problem));
  }

  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    if (mark == 0xFEFF || mark == 0xFFFE) {
      return new String(bytes, UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replace("\uFEFF", "");
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, ISO_8859_1);
    }
  }

  private static List<Assignment> parse(String text, String path) {
    if (text.indexOf('\0') >= 0) {
      throw new SettingsException(
          "The file " + path + " that holdfire.config names is not text: save it as UTF-8.");
    }
    List<Assignment> found = new ArrayList<>();
    Iterator<String> lines = text.replace('\u00a0', ' ').lines().map(String::strip).iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String place = "line " + number + " of " + path;
      StringBuilder line = new StringBuilder(lines.next());
      if (line.isEmpty() || "#!;".indexOf(line.charAt(0)) >= 0) {
        continue;
      }
      for (; continues(line) && lines.hasNext(); number++) {
        line.deleteCharAt(line.length() - 1).append(lines.next());
      }
      Matcher parts = LINE.matcher(TRAILING_COMMENT.matcher(line).replaceFirst(""));
      if (parts.matches()) {
        found.add(new Assignment(parts.group(1), unescape(parts.group(2)), place));
      }
    }
    return found;
  }

  private static boolean continues(StringBuilder line) {
    int backslashes = 0;
    while (backslashes < line.length() && line.charAt(line.length() - 1 - backslashes) == '\\') {
      backslashes++;
    }
    return backslashes % 2 == 1;
  }

  /** Undoes what {@code Properties.store} adds, and keeps every other backslash. */
  private static String unescape(String value) {
    return ESCAPE
        .matcher(value)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? escape.group(2)
                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}

package dev.holdfire.agent.config;

import dev.holdfire.agent.log.Log;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** The file that {@code holdfire.config} names. */
final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;

  /** What the decoder puts in the place of bytes that are no text. */
  private static final String UNDECODED = "\uFFFD";

  private SettingsFile() {}

  static List<Assignment> read(Assignment config) {
    String path = config.value();
    if (path.isEmpty()) {
      return List.of();
    }
    String text = load(config);
    if (text.indexOf('\0') >= 0) {
      throw new SettingsException(
          "The file " + path + " that holdfire.config names is not text: save it as UTF-8.");
    }
    List<Assignment> all = PropertiesText.parse(text, path);
    if (all.isEmpty()) {
      Log.warnOnce("The file " + path + " that holdfire.config names has no settings in it.");
    }
    // With prefixed keys in it, the file may be the application's own, and other keys are not ours.
    if (all.stream().anyMatch(line -> Assignment.hasPrefix(line.writtenKey()))) {
      all.removeIf(SettingsFile::isForeign);
    }
    for (Assignment line : all) {
      if (line.writtenKey().contains(UNDECODED) || line.writtenValue().contains(UNDECODED)) {
        throw new SettingsException(
            "The setting in " + line.place() + " cannot be decoded: save the file as UTF-8.");
      }
      if (line.key().equals(Setting.CONFIG.key())) {
        throw new SettingsException(
            "holdfire.config in " + line.place() + ": one file cannot name another; remove it.");
      }
    }
    return all;
  }

  /** One that looks meant for Holdfire is not passed over in silence. */
  private static boolean isForeign(Assignment line) {
    if (Assignment.hasPrefix(line.writtenKey())) {
      return false;
    }
    String key = line.key();
    String firstWord = key.replaceFirst("(?s)[._].*", "");
    String fix = null;
    if (line.setting().isPresent()) {
      fix = "write holdfire." + line.shownKey() + ", like the other keys";
    } else if (Spelling.distance(firstWord, "holdfire") <= 2) {
      fix = "Holdfire's keys begin with \"holdfire.\"";
    } else if (key.contains("#") || key.equals("tool")) {
      fix = "to continue a list of rules, end the line before it with a comma";
    }
    if (fix != null) {
      Log.warnOnce("Ignoring " + line.shownKey() + " in " + line.place() + ": " + fix + ".");
    }
    return true;
  }

  private static String load(Assignment config) {
    String problem;
    // Not java.nio.file: touching it in premain would preempt an application's own provider.
    try (InputStream in = new FileInputStream(config.value())) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length <= MAX_BYTES) {
        // Despite its name this reader takes any text: by its byte order mark, or else as UTF-8.
        return IOUtils.toString(XmlStreamReader.builder().setByteArray(bytes).get());
      }
      problem = config.value() + " is larger than 1 MB";
    } catch (IOException e) {
      problem = e.getMessage();
    }
    throw new SettingsException(
        "Cannot read the file that holdfire.config names in %s: %s. Name a readable properties file."
            .formatted(config.place(), problem));
  }
}

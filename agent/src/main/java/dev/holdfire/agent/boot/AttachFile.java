package dev.holdfire.agent.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the settings of the attach command to its target, and the answer back. The JVM's own
 * channel takes only 1 KB of arguments, and has no room for a reason.
 */
public final class AttachFile {
  /** Begins agent arguments that are the path of such a file. */
  public static final String MARK = "@";

  private final File file;

  public enum Stage {
    ASKED,
    ATTACHED,
    ALREADY_RUNNING,
    BAD_SETTING,
    FAILED
  }

  /** The settings at first, and then the answer. */
  public record Note(Stage stage, String text) {}

  public AttachFile(File file) {
    this.file = file;
  }

  static @Nullable AttachFile namedBy(String arguments) {
    return arguments.startsWith(MARK)
        ? new AttachFile(new File(arguments.substring(MARK.length())))
        : null;
  }

  public void write(Note note) throws IOException {
    try (OutputStream out = new FileOutputStream(file)) {
      out.write((note.stage + "\n" + note.text).getBytes(UTF_8));
    }
  }

  public Note read() throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      String[] lines = new String(in.readAllBytes(), UTF_8).split("\n", 2);
      for (Stage stage : Stage.values()) {
        if (lines.length == 2 && stage.name().equals(lines[0])) {
          return new Note(stage, lines[1]);
        }
      }
      throw new IOException(file + " is no file of the attach command");
    }
  }
}

package dev.holdfire.agent.identity;

import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Layout;
import dev.holdfire.agent.identity.Shape.Leaf;
import dev.holdfire.agent.identity.Shapes.Shaped;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value as JSON, cut short where it is long or deep. It reads what the digest reads, so showing a
 * value runs no application code and leaves incidental fields out.
 */
public final class Preview {
  static final int MAX_LENGTH = 8_192;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_PLAIN_SCALE = 64;
  private static final String CUT = "\"...\"";

  private final StringBuilder json = new StringBuilder();

  private Preview() {}

  public static String of(@Nullable Object value) {
    Preview preview = new Preview();
    preview.write(value, 0);
    return preview.json.toString();
  }

  /** For people: a plain value without quotes, and any other as JSON. It never throws. */
  public static String asText(@Nullable Object value, int maxLength) {
    String text;
    try {
      Shaped shaped = Shapes.resolve(value);
      text =
          !shaped.isNull()
                  && shaped.shape() instanceof Leaf leaf
                  && leaf.content().apply(shaped.value()) instanceof String plain
              ? plain
              : of(value);
    } catch (RuntimeException changedMeanwhile) {
      text = "<not shown>";
    }
    if (text.length() <= maxLength) {
      return text;
    }
    int end = maxLength - 3;
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
  }

  private void write(@Nullable Object value, int depth) {
    Shaped shaped = Shapes.resolve(value);
    if (shaped.isNull()) {
      json.append("null");
    } else if (shaped.value() instanceof Serial) {
      quote("<not shown>");
    } else if (shaped.shape() instanceof Leaf leaf) {
      writeContent(leaf.content().apply(shaped.value()));
    } else if (depth >= MAX_DEPTH) {
      json.append(CUT);
    } else {
      writeBranch(shaped.value(), (Branch) shaped.shape(), depth + 1);
    }
  }

  private void writeBranch(Object value, Branch branch, int depth) {
    boolean isObject = branch.layout() == Layout.MAP || branch.layout() == Layout.FIELDS;
    json.append(isObject ? '{' : '[');
    Iterator<?> parts = branch.parts().apply(value);
    for (int i = 0; parts.hasNext(); i++) {
      json.append(i == 0 ? "" : ",");
      if (json.length() >= MAX_LENGTH) {
        json.append(isObject ? CUT + ":" + CUT : CUT);
        break;
      }
      Object part = parts.next();
      if (branch.layout() == Layout.FIELDS) {
        quote(branch.names().get(i));
        json.append(':');
      } else if (branch.layout() == Layout.MAP && part instanceof Map.Entry<?, ?> entry) {
        writeKey(entry.getKey(), depth);
        part = entry.getValue();
      }
      write(part, depth);
    }
    json.append(isObject ? '}' : ']');
  }

  private void writeKey(@Nullable Object key, int depth) {
    int start = json.length();
    write(key, depth);
    if (json.charAt(start) != '"') {
      String text = json.substring(start);
      json.setLength(start);
      quote(text);
    }
    json.append(':');
  }

  private void writeContent(Object content) {
    if (content.getClass().isArray()) {
      quote("<" + Array.getLength(content) + " " + content.getClass().getComponentType() + "s>");
    } else if (content instanceof BigDecimal decimal
        && Math.abs((long) decimal.scale()) < MAX_PLAIN_SCALE) {
      json.append(decimal.toPlainString());
    } else if (content instanceof Boolean
        || (content instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.append(content);
    } else {
      quote(content.toString());
    }
  }

  private void quote(String text) {
    int length = Math.min(text.length(), Math.max(64, MAX_LENGTH - json.length()));
    json.append('"');
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c < ' ') {
        json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    json.append(length < text.length() ? "...\"" : "\"");
  }
}

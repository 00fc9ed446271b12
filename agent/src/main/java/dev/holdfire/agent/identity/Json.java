package dev.holdfire.agent.identity;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a tool's JSON arguments into values that digest alike whatever their order or spacing. */
public final class Json {
  private static final int MAX_DEPTH = 200;

  /** Parsed, it would take many times the room. */
  private static final int MAX_LENGTH = 4_000_000;

  private Json() {}

  /**
   * New maps and lists, with one kind of number. Text that is malformed, too long or too deep stays
   * text, and so matches only the same text.
   *
   * @param json text, or the maps and lists that a parser made of it
   */
  public static @Nullable Object valueOf(@Nullable Object json) {
    if (json == null || (json instanceof String text && text.isBlank())) {
      return new LinkedHashMap<>();
    }
    return json instanceof String text ? Text.parse(text) : copy(json, 0);
  }

  private static @Nullable Object copy(@Nullable Object value, int depth) {
    if (depth < MAX_DEPTH && value instanceof Map<?, ?> object) {
      Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
      object.forEach((name, member) -> members.put(name, copy(member, depth + 1)));
      return members;
    }
    if (depth < MAX_DEPTH && value instanceof List<?> array) {
      List<@Nullable Object> elements = new ArrayList<>();
      array.forEach(element -> elements.add(copy(element, depth + 1)));
      return elements;
    }
    return LibraryValues.scalar(value);
  }

  /** Apart, so that the parser loads only for text. */
  private static final class Text {
    private static final JsonFactory PARSERS =
        JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
            .build();

    static @Nullable Object parse(String text) {
      if (text.length() > MAX_LENGTH) {
        return text;
      }
      try (JsonParser parser = PARSERS.createParser(text)) {
        parser.nextToken();
        Object value = read(parser, 0);
        return parser.nextToken() == null ? value : text;
      } catch (IOException | NumberFormatException notJson) {
        return text;
      }
    }

    private static @Nullable Object read(JsonParser parser, int depth) throws IOException {
      JsonToken token = parser.currentToken();
      if (token == null || depth > MAX_DEPTH) {
        throw new IOException("Cut short, or too deep");
      }
      if (token == JsonToken.START_OBJECT) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          members.put(name, read(parser, depth + 1));
        }
        return members;
      }
      if (token == JsonToken.START_ARRAY) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(parser, depth + 1));
        }
        return elements;
      }
      if (token.isNumeric()) {
        return parser.getDecimalValue();
      }
      if (token.isBoolean()) {
        return parser.getBooleanValue();
      }
      return token == JsonToken.VALUE_NULL ? null : parser.getText();
    }
  }
}

package dev.holdfire.agent.gateway.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value as the bytes that were sent. Its parts are found on demand and never converted, so a
 * value that is passed on or changed keeps its numbers, its order and its unknown members.
 */
public final class RawJson {
  /** What {@link #get} gives for a member that is not there. */
  public static final RawJson ABSENT = new RawJson(new byte[0], 0, 0);

  public static final RawJson NULL = literal("null");
  public static final RawJson TRUE = literal("true");
  public static final RawJson EMPTY_OBJECT = literal("{}");

  /** Python writes and reads NaN. A call that holds one must not pass for something else. */
  static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Message.MAX_DEPTH)
                  .maxNumberLength(Message.MAX_BYTES)
                  .maxNameLength(Message.MAX_BYTES)
                  .maxStringLength(Message.MAX_BYTES)
                  .build())
          .build();

  private final byte[] bytes;
  private final int start;
  private final int end;
  private volatile @Nullable Map<String, RawJson> members;

  private RawJson(byte[] bytes, int from, int to) {
    int first = from;
    int last = to;
    while (first < last && isSpace(bytes[first])) {
      first++;
    }
    while (last > first && isSpace(bytes[last - 1])) {
      last--;
    }
    this.bytes = bytes;
    this.start = first;
    this.end = last;
  }

  /** Null unless the bytes are exactly one JSON value. */
  public static @Nullable RawJson parse(byte[] bytes) {
    RawJson value = new RawJson(bytes, 0, bytes.length);
    Map<String, RawJson> found = new LinkedHashMap<>();
    try {
      value.scan(value.isObject() ? found::put : (name, element) -> {});
    } catch (IOException notJson) {
      return null;
    }
    value.members = found;
    return value;
  }

  /** For text that is known to be JSON. */
  public static RawJson literal(String json) {
    return of(json.getBytes(UTF_8));
  }

  public static RawJson string(String text) {
    return literal('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"');
  }

  public static RawJson object(String name, RawJson value) {
    return object(Map.of(name, value));
  }

  public static RawJson object(Map<String, RawJson> members) {
    return joined(
        '{',
        members.entrySet(),
        '}',
        (member, out) -> {
          string(member.getKey()).appendTo(out);
          out.write(':');
          member.getValue().appendTo(out);
        });
  }

  public static RawJson array(List<RawJson> elements) {
    return joined('[', elements, ']', RawJson::appendTo);
  }

  public boolean isPresent() {
    return end > start;
  }

  public boolean isObject() {
    return beginsWith('{');
  }

  public boolean isArray() {
    return beginsWith('[');
  }

  public boolean isNullOrAbsent() {
    return !isPresent() || beginsWith('n');
  }

  /** Null unless it is true or false. */
  public @Nullable Boolean asBoolean() {
    return beginsWith('t') ? Boolean.TRUE : beginsWith('f') ? Boolean.FALSE : null;
  }

  /** Null unless it is a whole number of at most nine digits. */
  public @Nullable Integer asInteger() {
    return end - start <= 10 && toString().matches("-?\\d{1,9}")
        ? Integer.valueOf(toString())
        : null;
  }

  /** Null unless it is a string. */
  public @Nullable String asText() {
    if (!beginsWith('"')) {
      return null;
    }
    try (JsonParser parser = PARSERS.createParser(bytes, start, end - start)) {
      return parser.nextTextValue();
    } catch (IOException checkedBefore) {
      throw new UncheckedIOException(checkedBefore);
    }
  }

  public RawJson get(String name) {
    return members().getOrDefault(name, ABSENT);
  }

  /** None unless it is an object. Of two with one name the last counts, as it does for servers. */
  public Map<String, RawJson> members() {
    Map<String, RawJson> known = members;
    if (known == null) {
      known = new LinkedHashMap<>();
      if (isObject()) {
        scanAgain(known::put);
      }
      members = known;
    }
    return Collections.unmodifiableMap(known);
  }

  /** None unless it is an array. */
  public List<RawJson> elements() {
    List<RawJson> elements = new ArrayList<>();
    if (isArray()) {
      scanAgain((name, element) -> elements.add(element));
    }
    return elements;
  }

  /** An object with its members and this one. An {@link #ABSENT} value removes the member. */
  public RawJson with(String name, RawJson value) {
    Map<String, RawJson> changed = new LinkedHashMap<>(members());
    changed.compute(name, (unused, old) -> value.isPresent() ? value : null);
    return object(changed);
  }

  /** The same for a member of nested objects, which are made where they are missing. */
  public RawJson with(List<String> path, RawJson value) {
    String first = path.get(0);
    return with(
        first, path.size() == 1 ? value : get(first).with(path.subList(1, path.size()), value));
  }

  public RawJson without(Predicate<String> isDropped) {
    Map<String, RawJson> kept = new LinkedHashMap<>(members());
    kept.keySet().removeIf(isDropped);
    return object(kept);
  }

  /** A copy that does not keep the rest of its message in memory. */
  public RawJson detached() {
    return of(toBytes());
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  /** On one line, with its line feed. In JSON a line break is never more than a space. */
  public byte[] toLine() {
    byte[] line = Arrays.copyOfRange(bytes, start, end + 1);
    for (int i = 0; i < line.length; i++) {
      if (line[i] == '\n' || line[i] == '\r') {
        line[i] = ' ';
      }
    }
    line[line.length - 1] = '\n';
    return line;
  }

  public boolean isWrittenAs(RawJson other) {
    return Arrays.equals(bytes, start, end, other.bytes, other.start, other.end);
  }

  @Override
  public String toString() {
    return new String(bytes, start, end - start, UTF_8);
  }

  private static RawJson of(byte[] json) {
    return new RawJson(json, 0, json.length);
  }

  private static <T> RawJson joined(
      char open, Collection<T> parts, char close, BiConsumer<T, ByteArrayOutputStream> append) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(open);
    for (T part : parts) {
      if (out.size() > 1) {
        out.write(',');
      }
      append.accept(part, out);
    }
    out.write(close);
    return of(out.toByteArray());
  }

  private void appendTo(ByteArrayOutputStream out) {
    out.write(bytes, start, end - start);
  }

  private boolean beginsWith(char first) {
    return isPresent() && bytes[start] == first;
  }

  private void scanAgain(BiConsumer<String, RawJson> parts) {
    try {
      scan(parts);
    } catch (IOException checkedBefore) {
      throw new UncheckedIOException(checkedBefore);
    }
  }

  /** Checks the whole value, and gives its members or elements. Elements have no name. */
  private void scan(BiConsumer<String, RawJson> parts) throws IOException {
    try (JsonParser parser = PARSERS.createParser(bytes, start, end - start)) {
      JsonToken first = parser.nextToken();
      if (first != null && first.isStructStart()) {
        JsonToken token = parser.nextToken();
        while (!token.isStructEnd()) {
          String name = "";
          if (token == JsonToken.FIELD_NAME) {
            name = parser.currentName();
            parser.nextToken();
          }
          int from = offsetOfToken(parser);
          token = parser.skipChildren().nextToken();
          int to = offsetOfToken(parser);
          while (bytes[to - 1] == ',' || isSpace(bytes[to - 1])) {
            to--;
          }
          parts.accept(name, new RawJson(bytes, from, to));
        }
      }
      if (first == null || parser.nextToken() != null) {
        throw new JsonParseException(parser, "Not one value");
      }
    }
  }

  private int offsetOfToken(JsonParser parser) {
    return start + (int) parser.currentTokenLocation().getByteOffset();
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  }
}

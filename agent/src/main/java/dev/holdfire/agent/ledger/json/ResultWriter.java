package dev.holdfire.agent.ledger.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Reading;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a result the way the digest reads it: by its fields, so that no getter runs and no lazy
 * collection loads. The JDK's values are left to Jackson.
 */
final class ResultWriter {
  static final int MAX_LENGTH = 8_000_000;

  /** It also ends a cycle. */
  static final int MAX_DEPTH = 200;

  private final JsonGenerator out;

  private ResultWriter(JsonGenerator out) {
    this.out = out;
  }

  static String write(Object value) throws IOException {
    LimitedText text = new LimitedText();
    try (JsonGenerator out = Json.MAPPER.createGenerator(text)) {
      new ResultWriter(out).write(value, 0);
    }
    return text.written.toString();
  }

  private void write(@Nullable Object given, int depth) throws IOException {
    require(depth <= MAX_DEPTH);
    if (given == null) {
      out.writeNull();
    } else if (given instanceof Optional<?> optional) {
      write(optional.orElse(null), depth + 1);
    } else {
      Reading reading = Reading.of(given);
      require(reading.form() == Reading.Form.FIELDS || isPlain(given));
      require(!hasOwnOrder(reading.value()));
      switch (reading.form()) {
        case VALUE -> writeValue(reading.value());
        case ELEMENTS -> writeElements(reading.parts(), depth + 1);
        case ENTRIES -> writeEntries(reading.parts(), depth + 1);
        case FIELDS -> writeFields(reading.value(), depth + 1);
        case IDENTITY -> require(false);
      }
    }
  }

  private void writeValue(Object value) throws IOException {
    require(!(value instanceof Class));
    if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Enum<?> constant) {
      out.writeString(constant.name());
    } else {
      Json.MAPPER.writeValue(out, value);
    }
  }

  private void writeElements(Iterator<?> elements, int depth) throws IOException {
    out.writeStartArray();
    while (elements.hasNext()) {
      write(elements.next(), depth);
    }
    out.writeEndArray();
  }

  private void writeEntries(Iterator<?> entries, int depth) throws IOException {
    out.writeStartObject();
    while (entries.hasNext()) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) entries.next();
      Object key = entry.getKey();
      require(key != null && isPlain(key) && Reading.of(key).form() == Reading.Form.VALUE);
      out.writeFieldName(key instanceof Enum<?> constant ? constant.name() : key.toString());
      write(entry.getValue(), depth);
    }
    out.writeEndObject();
  }

  private void writeFields(Object value, int depth) throws IOException {
    require(!Classes.isJdk(value.getClass()));
    out.writeStartObject();
    for (Field field : FieldsReader.stored(value.getClass())) {
      // An enclosing instance is a service, and none of the store's business.
      require(!field.isSynthetic());
      out.writeFieldName(field.getName());
      write(Classes.read(field, value), depth);
    }
    out.writeEndObject();
  }

  /** A library's JSON tree has the digest of a map, and would come back as one. */
  private static boolean isPlain(Object value) {
    return Classes.isJdk(value.getClass())
        || value instanceof Enum
        || value instanceof Object[]
        || value instanceof Collection
        || value instanceof Map;
  }

  /** A comparator cannot be stored, and the digest does not see that it is lost. */
  private static boolean hasOwnOrder(Object value) {
    return (value instanceof SortedSet<?> set && set.comparator() != null)
        || (value instanceof SortedMap<?, ?> map && map.comparator() != null)
        || (value instanceof PriorityQueue<?> queue && queue.comparator() != null);
  }

  private static void require(boolean isStorable) throws IOException {
    if (!isStorable) {
      throw new IOException("Not plain data within the limits");
    }
  }

  private static final class LimitedText extends Writer {
    final StringBuilder written = new StringBuilder();

    @Override
    public void write(char[] text, int from, int length) throws IOException {
      require(written.length() + length <= MAX_LENGTH);
      written.append(text, from, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}

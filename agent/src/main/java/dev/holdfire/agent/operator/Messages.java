package dev.holdfire.agent.operator;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Records;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What goes through a {@link Mailbox}: one line of JSON for the request, and lines in answer. */
final class Messages {
  /** The command and the process may be of different releases. */
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  /** It has one of the three. */
  record Request(
      Records.@Nullable Filter list, @Nullable UUID show, Operator.@Nullable Order change) {}

  /** A line of the answer has one part. The last has {@code end} or {@code failure}. */
  record Line(
      Records.@Nullable Call call,
      Operator.@Nullable Dossier dossier,
      Operator.@Nullable Result result,
      @Nullable Long end,
      @Nullable String failure,
      boolean mayHaveBeenStored) {

    static Line of(Records.Call call) {
      return new Line(call, null, null, null, null, false);
    }

    static Line of(Operator.Dossier dossier) {
      return new Line(null, dossier, null, null, null, false);
    }

    static Line of(Operator.Result result) {
      return new Line(null, null, result, null, null, false);
    }

    static Line of(LedgerException fault) {
      return new Line(null, null, null, null, fault.getMessage(), fault.mayHaveBeenStored());
    }

    static Line last(long number) {
      return new Line(null, null, null, number, null, false);
    }
  }

  private Messages() {}

  static String write(Object message) throws IOException {
    return MAPPER.writeValueAsString(message) + "\n";
  }

  static <T> T read(String line, Class<T> type) throws IOException {
    return MAPPER.readValue(line, type);
  }
}

package dev.holdfire.agent.boot;

import static java.util.Objects.requireNonNull;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.WriteRecord;
import dev.holdfire.agent.ledger.LedgerException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Answers the annotations jar, in JDK types. Released jars rely on each operation's shape. */
final class Api implements BiFunction<String, @Nullable Object[], @Nullable Object> {
  private final Engine engine;

  Api(Engine engine) {
    this.engine = engine;
  }

  @Override
  public @Nullable Object apply(String operation, @Nullable Object[] arguments) {
    if (arguments.length > 0 && arguments[0] instanceof Call call) {
      return onCall(call.meant(), operation, arguments);
    }
    return switch (operation) {
      case "current" -> engine.currentCall();
      case "scope" -> engine.scope(text(arguments, 0));
      case "request" -> engine.request(text(arguments, 0));
      case "resolve" -> resolve(text(arguments, 0), outcome(arguments, 1));
      case "reset" -> engine.forgetAll();
      case "explain" ->
          engine.explain((Throwable) requireNonNull(arguments[0])).stream()
              .map(Api::toRow)
              .toArray(Object[][]::new);
      default -> throw unknown(operation);
    };
  }

  /** Whether it was resolved, or the reason why the ledger could not be asked. */
  private Object resolve(String id, Outcome outcome) {
    try {
      return engine.resolve(id, outcome);
    } catch (LedgerException unavailable) {
      return String.valueOf(unavailable.getMessage());
    }
  }

  private static Object onCall(Call call, String operation, @Nullable Object[] arguments) {
    return switch (operation) {
      case "id" -> call.id().toString();
      case "attempt" -> call.number();
      case "key" -> call.key();
      case "remaining" -> call.remaining();
      case "report" -> {
        call.report(outcome(arguments, 1));
        yield true;
      }
      case "item" -> {
        call.item(text(arguments, 1), outcome(arguments, 2));
        yield true;
      }
      default -> throw unknown(operation);
    };
  }

  private static @Nullable Object[] toRow(WriteRecord write) {
    Object[] arguments = write.arguments().as(Object[].class);
    Map<String, String> items = new LinkedHashMap<>();
    write.items().forEach((id, outcome) -> items.put(id, outcome.name()));
    return new @Nullable Object[] {
      write.tool(),
      write.id().toString(),
      arguments == null ? new Object[0] : arguments,
      write.outcome().name(),
      items,
      write.errorClass()
    };
  }

  private static String text(@Nullable Object[] arguments, int index) {
    return (String) requireNonNull(arguments[index]);
  }

  private static Outcome outcome(@Nullable Object[] arguments, int index) {
    return Outcome.valueOf(text(arguments, index));
  }

  private static RuntimeException unknown(String operation) {
    return new UnsupportedOperationException(
        "The Holdfire agent is older than holdfire-annotations, and lacks \""
            + operation
            + "\": upgrade the agent.");
  }
}

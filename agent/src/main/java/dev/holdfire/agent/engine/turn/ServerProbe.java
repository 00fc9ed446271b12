package dev.holdfire.agent.engine.turn;

import static java.util.Objects.requireNonNull;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.config.ReadToolProbe;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out what became of one write by asking a read tool of the same MCP server. */
public final class ServerProbe {
  private final String write;
  private final @Nullable ReadToolProbe setting;
  private final ReadTools server;
  private volatile boolean isFoundWithoutResult;

  /** How the transport reaches the server's tools on behalf of that write. */
  public interface ReadTools {
    Tool.Kind kindOf(String tool);

    /** Null if there was no result. */
    @Nullable Reading call(String tool);
  }

  /**
   * A read tool's result.
   *
   * @param asResult the same as a result of the write, or null if a host would reject it as that
   */
  public record Reading(String text, boolean isError, @Nullable String asResult) {}

  ServerProbe(String write, @Nullable ReadToolProbe setting, ReadTools server) {
    this.write = write;
    this.setting = setting;
    this.server = server;
  }

  boolean isSet() {
    return setting != null;
  }

  /** Whether it has found the write, and had nothing that could stand for its result. */
  boolean isFoundWithoutResult() {
    return isFoundWithoutResult;
  }

  /** The arguments are the write's, as parsed JSON. */
  ProbeResult ask(@Nullable Object arguments) {
    ReadToolProbe probe = requireNonNull(setting);
    Reading reading = mayAsk(probe) ? server.call(probe.tool()) : null;
    if (reading == null) {
      return ProbeResult.unknown();
    }
    Outcome outcome =
        McpAnswers.ofProbe(
            pattern(probe.found(), arguments),
            pattern(probe.missing(), arguments),
            reading.text,
            reading.isError);
    isFoundWithoutResult = outcome == Outcome.APPLIED && reading.asResult == null;
    if (outcome == Outcome.APPLIED && reading.asResult != null) {
      return ProbeResult.applied(reading.asResult);
    }
    return outcome == Outcome.NOT_APPLIED ? ProbeResult.notApplied() : ProbeResult.unknown();
  }

  private boolean mayAsk(ReadToolProbe probe) {
    String fault = null;
    if (probe.found() == null && probe.missing() == null) {
      fault = "it has neither probe-found nor probe-missing to read the answer by";
    } else if (probe.tool().equals(write)
        || List.of(Tool.Kind.MUTATING, Tool.Kind.IDEMPOTENT)
            .contains(server.kindOf(probe.tool()))) {
      fault = "that tool is a write. If it only reads, list it in holdfire.read-only";
    }
    if (fault != null) {
      Log.warnOnce("The probe of %s does not ask %s: %s.".formatted(write, probe.tool(), fault));
    }
    return fault == null;
  }

  private static @Nullable Pattern pattern(@Nullable String written, @Nullable Object arguments) {
    String filled =
        written == null
            ? null
            : ReadToolProbe.filledIn(
                written,
                name ->
                    arguments instanceof Map<?, ?> members ? plainText(members.get(name)) : null);
    return filled == null ? null : Pattern.compile(filled);
  }

  private static @Nullable String plainText(@Nullable Object value) {
    return value == null || value instanceof Map || value instanceof List ? null : value.toString();
  }
}

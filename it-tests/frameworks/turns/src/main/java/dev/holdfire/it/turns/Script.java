package dev.holdfire.it.turns;

import dev.holdfire.it.harness.Fork;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A model that asks for what it is given, whatever it is told, and then says "done". */
public final class Script {
  /** Where a model that would go on for ever gives up, so that the test ends. */
  public static final int PATIENCE = 30;

  private final List<List<Ask>> responses = new ArrayList<>();
  private final List<String> told = new CopyOnWriteArrayList<>();
  private final AtomicInteger next = new AtomicInteger();
  private String fixedCallId;
  private String responseId;
  private boolean breaksDown;

  /** One tool call. Its JSON is written with single quotes. */
  public record Ask(String tool, String json) {
    public Ask {
      json = json.replace('\'', '"');
    }
  }

  public record Call(String id, String tool, String json) {}

  /** No calls is the final answer. The id is null unless the script sets one. */
  public record Response(String id, List<Call> calls) {}

  /** Each in a response of its own. */
  public static Script of(Ask... asks) {
    Script script = new Script();
    Arrays.stream(asks).forEach(script::then);
    return script;
  }

  public static Script repeating(Ask ask, int times) {
    return of(Collections.nCopies(times, ask).toArray(Ask[]::new));
  }

  /** All in one response. */
  public Script then(Ask... asks) {
    responses.add(List.of(asks));
    return this;
  }

  /** The model fails in place of its final answer. */
  public Script thenBreakDown() {
    breaksDown = true;
    return this;
  }

  public Script withCallId(String id) {
    fixedCallId = id;
    return this;
  }

  public Script withResponseId(String id) {
    responseId = id;
    return this;
  }

  /** Takes the tool results that end the prompt. With none, the turn begins afresh. */
  public Response respond(List<String> toolResults) {
    if (toolResults.isEmpty()) {
      next.set(0);
    }
    told.addAll(toolResults);
    int number = next.getAndIncrement();
    if (breaksDown && number >= responses.size()) {
      throw new IllegalStateException("The model is overloaded");
    }
    List<Ask> asks = number < responses.size() ? responses.get(number) : List.of();
    return new Response(
        responseId == null ? null : responseId + number,
        asks.stream()
            .map(
                ask ->
                    new Call(fixedCallId != null ? fixedCallId : Fork.unique(), ask.tool, ask.json))
            .toList());
  }

  public List<String> told() {
    return List.copyOf(told);
  }
}

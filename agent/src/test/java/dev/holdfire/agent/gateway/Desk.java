package dev.holdfire.agent.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.gateway.relay.Guarding;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.memory.MemoryLedger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine on a memory ledger, and the messages of a help desk's MCP server. */
final class Desk {
  static final String STATELESS = "'io.modelcontextprotocol/protocolVersion':'2026-07-28'";
  static final String TOOLS =
      """
      {'tools':[
        {'name':'create','annotations':{'readOnlyHint':false},
         'inputSchema':{'properties':{'region':{'x-mcp-header':'Region'}}}},
        {'name':'typed','annotations':{'destructiveHint':false},
         'outputSchema':{'required':['id'],'properties':{'id':{'type':'integer'}}}},
        {'name':'set','annotations':{'idempotentHint':true}},
        {'name':'find','annotations':{'readOnlyHint':true},'inputSchema':{'properties':{'title':{}}}},
        {'name':'plain'}]}""";

  final List<Attempt> attempts = new CopyOnWriteArrayList<>();
  final Engine engine;

  Desk(String settings) {
    Clock clock = Clock.monotonic();
    Budget budget = new Budget(16_000_000);
    engine =
        new Engine(
            Settings.read(settings, new Properties(), Map.of()),
            clock,
            new MemoryLedger(budget, Duration.ZERO, clock),
            budget,
            new Telemetry() {
              @Override
              public Span start(Attempt first, Object[] arguments, Span parent, ClassLoader code) {
                return (call, attempt, duplicatedBy, conclusion, result, error) ->
                    attempts.add(attempt);
              }

              @Override
              public void stopped(Stop stop, String source, Span parent) {}
            });
  }

  Guarding guarding(boolean finishesWrites, boolean hasManyCallers) {
    return new Guarding(
        engine.settings(),
        () -> engine,
        new Guarding.Options("desk", finishesWrites, hasManyCallers));
  }

  /** With single quotes for double ones. */
  static Message message(String json) {
    return requireNonNull(Message.parse(json.replace('\'', '"').getBytes(UTF_8)), json);
  }

  static Message request(Object id, String method, String params) {
    return message(
        "{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':" + params + "}");
  }

  /** The further members are those of its parameters. */
  static Message call(int id, String tool, String... members) {
    String more = Stream.of(members).map(member -> "," + member).collect(Collectors.joining());
    return request(
        id, "tools/call", "{'name':'" + tool + "','arguments':{'title':'Broken'}" + more + "}");
  }

  static Message cancel(int id) {
    return Message.cancellationOf(RawJson.literal("" + id));
  }

  static Message result(Message request, String result) {
    return Message.result(request.id(), message(result).json());
  }

  static Message text(Message request, String text) {
    return result(request, "{'content':[{'type':'text','text':'" + text + "'}]}");
  }

  static Message toolError(Message request, String text) {
    return text(request, text).with(List.of("result", "isError"), RawJson.TRUE);
  }

  static String textOf(Message answer) {
    return answer.error().isPresent()
        ? answer.error().get("message").asText()
        : answer.result().get("content").elements().get(0).get("text").asText();
  }

  static <T> T next(BlockingQueue<T> queue) {
    try {
      return requireNonNull(queue.poll(30, SECONDS), "nothing came");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}

package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.ServerProbe;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Calls one of the server's read tools about a write, with the arguments of the same names. */
record Probe(ToolCall write, Catalog.Listed written) implements ServerProbe.ReadTools {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Override
  public Tool.Kind kindOf(String tool) {
    return write.relay.guarding.kindOf(tool, listed(tool));
  }

  @Override
  public ServerProbe.@Nullable Reading call(String tool) {
    Catalog.Listed read = listed(tool);
    RawJson given = write.request.params().get("arguments");
    // A schema that names no arguments at all says nothing about which are wanted.
    RawJson wanted = read.input().get("properties");
    RawJson arguments = given.without(name -> wanted.isObject() && !wanted.get(name).isPresent());
    RawJson params = RawJson.object("name", RawJson.string(tool)).with("arguments", arguments);
    Message answer = write.relay.own.askServer(write, Message.CALL, params, PATIENCE);
    if (answer == null || !Results.isFinal(answer.result())) {
      return null;
    }
    RawJson result = answer.result();
    return new ServerProbe.Reading(
        Results.textOf(result),
        Results.isError(result),
        fits(result, read) ? result.toString() : null);
  }

  private Catalog.Listed listed(String tool) {
    write.stepAside();
    return write.relay.guarding.catalog.find(tool, write);
  }

  /** A host rejects a result that does not have the structure which the write has promised. */
  private boolean fits(RawJson result, Catalog.Listed read) {
    RawJson promised = written.output();
    RawJson given = result.get("structuredContent");
    return !promised.isObject()
        || (given.isObject()
            && promised.get("required").elements().stream()
                .allMatch(name -> given.get("" + name.asText()).isPresent())
            && given.members().keySet().stream()
                .allMatch(
                    name ->
                        typeOf(name, promised).isPresent()
                            && typeOf(name, promised).isWrittenAs(typeOf(name, read.output()))));
  }

  private static RawJson typeOf(String property, RawJson schema) {
    return schema.get("properties").get(property).get("type");
  }
}

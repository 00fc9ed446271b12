package dev.holdfire.agent.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Server;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One relay, of which a test plays both the host and the server. Lists are answered for it. */
final class PlayedSession implements Server, Reply {
  final BlockingQueue<Message> atServer = new LinkedBlockingQueue<>();
  final BlockingQueue<Message> atHost = new LinkedBlockingQueue<>();
  final AtomicInteger listings = new AtomicInteger();
  final Desk desk;
  final Relay relay;
  volatile Function<Message, String> pages = request -> Desk.TOOLS;

  PlayedSession(String settings) {
    this(new Desk(settings), false);
  }

  PlayedSession(Desk desk, boolean finishesWrites) {
    this.desk = desk;
    this.relay = new Relay(desk.guarding(finishesWrites, false), this, this, true);
  }

  /** Ends it as when its server dies, and gives the session of a new gateway on the same ledger. */
  PlayedSession restart() {
    relay.ended(Failure.lost("the server exited with code 1"));
    return new PlayedSession(desk, false);
  }

  void host(Message message) {
    relay.fromHost(message, Headers.NONE, this);
  }

  void server(Message message) {
    relay.message(message);
  }

  Message serverGets() {
    return Desk.next(atServer);
  }

  Message hostGets() {
    return Desk.next(atHost);
  }

  /** Sends a message that must reach the server, and returns it as it arrived. */
  Message passes(Message message) {
    host(message);
    Message arrived = serverGets();
    assertThat(arrived.method() + arrived.id()).isEqualTo(message.method() + message.id());
    return arrived;
  }

  /** The same, and the server answers it. Returns what the host gets. */
  Message runs(Message request, UnaryOperator<Message> answer) {
    server(answer.apply(passes(request)));
    return hostGets();
  }

  void succeeds(Message call, String text) {
    assertThat(Desk.textOf(runs(call, sent -> Desk.text(sent, text)))).isEqualTo(text);
  }

  /** Sends a call that the gateway must answer itself. */
  Message isAnswered(Message call) {
    host(call);
    Message answer = hostGets();
    assertThat(answer.id()).hasToString(call.id().toString());
    assertThat(atServer).isEmpty();
    return answer;
  }

  void isRefused(Message call, String why) {
    Message answer = isAnswered(call);
    assertThat(answer.result().get("isError").asBoolean()).isTrue();
    assertThat(Desk.textOf(answer)).contains(why);
  }

  /** Leaves the call in doubt, by an error that does not say how far the tool got. */
  void fails(Message call) {
    runs(call, sent -> Desk.toolError(sent, "Timed out"));
  }

  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    if (message.is("tools/list")) {
      listings.incrementAndGet();
      server(Desk.result(message, pages.apply(message)));
    } else {
      atServer.add(message);
    }
    if (!message.isRequest()) {
      receiver.ended(null);
    }
    return NO_STREAM;
  }

  @Override
  public boolean hasStreams() {
    return false;
  }

  @Override
  public boolean send(Message message) {
    return atHost.add(message);
  }
}

package dev.holdfire.agent.gateway.server;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Lines;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A server that the gateway has started, and talks to on its standard streams. */
public final class ProcessServer implements Server {
  /** For a server to end by itself, once its input is closed. */
  private static final Duration TO_END = Duration.ofSeconds(2);

  /** For its last answers to be recorded and passed on. */
  private static final Duration TO_DRAIN = Duration.ofSeconds(5);

  private static final Set<ProcessServer> RUNNING = ConcurrentHashMap.newKeySet();

  private final Process process;
  private final ProcessTree tree;
  private final AtomicBoolean isRead = new AtomicBoolean();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private final CompletableFuture<Integer> ended = new CompletableFuture<>();

  /** Its standard error is the gateway's. */
  ProcessServer(List<String> command) throws IOException {
    this.process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    this.tree = new ProcessTree(process.toHandle());
    RUNNING.add(this);
  }

  /** Ends every server, all at once, and waits for that. */
  public static void stopAll(Duration toEnd) {
    List<ProcessServer> all = List.copyOf(RUNNING);
    all.forEach(server -> server.readInto(Receiver.NOBODY));
    all.forEach(server -> Threads.run(() -> server.stop(toEnd)));
    all.forEach(server -> Threads.await(server.ended, toEnd.plus(TO_DRAIN)));
  }

  /**
   * Gives all that the server writes to the receiver, and at last the news of its end. Only the
   * first receiver counts.
   */
  public void readInto(Receiver receiver) {
    if (isRead.getAndSet(true)) {
      return;
    }
    Threads.run(() -> read(receiver));
    Threads.run(
        () -> {
          CompletableFuture.anyOf(drained, process.onExit()).join();
          stop(TO_END);
          Threads.await(drained, TO_DRAIN);
          int code = process.onExit().join().exitValue();
          try {
            receiver.ended(Failure.lost("the server exited with code " + code));
          } finally {
            RUNNING.remove(this);
            ended.complete(code);
          }
        });
  }

  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    OutputStream input = process.getOutputStream();
    byte[] line = message.json().toLine();
    try {
      synchronized (input) {
        input.write(line);
        input.flush();
      }
    } catch (IOException closed) {
      receiver.ended(Failure.of(Failure.Kind.NEVER_SENT, "the server has exited"));
      return NO_STREAM;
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

  /** Completes with its exit code, once the receiver has been told. */
  public CompletableFuture<Integer> ended() {
    return ended;
  }

  /** Ends it as the protocol says: by closing its input, and then by signals. */
  public void stop() {
    stop(TO_END);
  }

  private void stop(Duration toEnd) {
    tree.look();
    // Closing waits for a write, and that may wait for a server which does not read.
    Threads.run(this::closeInput);
    Threads.await(process.onExit(), toEnd);
    tree.end();
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException alreadyGone) {
      // The signals follow in any case.
    }
  }

  private void read(Receiver receiver) {
    Lines lines = Lines.ofMessages(process.getInputStream());
    try {
      boolean isOpen = passOn(lines, receiver);
      // A launcher such as npx has started the real server by the time of its first line.
      Threads.run(tree::look);
      while (isOpen) {
        isOpen = passOn(lines, receiver);
      }
    } catch (IOException closed) {
      // It is the same as the end of the stream.
    } finally {
      drained.complete(true);
    }
  }

  private boolean passOn(Lines lines, Receiver receiver) throws IOException {
    byte[] line;
    try {
      line = lines.next();
    } catch (Lines.TooLarge large) {
      refuse(large.envelope(), receiver);
      return true;
    }
    if (line == null || Lines.isBlank(line)) {
      return line != null;
    }
    Message message = Message.parse(line);
    if (message != null && message.isProtocol()) {
      receiver.message(message);
    } else {
      System.err.writeBytes(line);
      System.err.println();
    }
    return true;
  }

  private void refuse(Message envelope, Receiver receiver) {
    Log.warn(
        "too large", () -> "A message from the server " + Message.TOO_LARGE + ", and was dropped.");
    if (envelope.isRequest()) {
      Message error = Message.tooLarge(envelope);
      Threads.run(() -> send(error, Headers.NONE, Receiver.NOBODY));
    } else if (envelope.id().isPresent()) {
      receiver.message(Message.tooLarge(envelope));
    }
  }
}

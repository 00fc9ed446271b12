package dev.holdfire.agent.integration.trace;

import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.log.Log;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports what a write does with sockets, files, processes and queues. */
public final class Traces {
  private Traces() {}

  /** Something leaves the thread or the JVM, and Holdfire cannot follow it. */
  public static void letsGo() {
    report(steps -> chargeTo(Owners.ofAction(), steps));
  }

  public static void queues() {
    report(
        steps -> {
          Owner owner = Owners.ofMessage();
          if (owner.kind() == Owner.Kind.APPLICATION && Owners.isExecutorsQueue()) {
            // The task may be a retry's attempt itself, so it is a trace of the call alone.
            steps.trace();
          } else {
            chargeTo(owner, steps);
          }
        });
  }

  public static void opensFile(Object path, boolean isForWriting) {
    if (isForWriting) {
      report(Traces::changesFile);
    } else {
      readsFile(path, HarmlessStep.READ);
    }
  }

  static void readsFile(Object path, HarmlessStep how) {
    // Classes are read while others load, which is no time to look at the stack.
    if (watchedSteps() != null && !isCode(path.toString())) {
      report(
          steps -> {
            if (Owners.isDeliberateRead()) {
              steps.harmless(how);
            }
          });
    }
  }

  static void connectFailed(Object error) {
    if (error instanceof ConnectException
        || error instanceof NoRouteToHostException
        || error instanceof UnknownHostException
        || error instanceof UnresolvedAddressException) {
      report(
          steps -> {
            if (Owners.ofAction().kind() == Owner.Kind.APPLICATION) {
              steps.harmless(HarmlessStep.NEVER_SENT);
            }
          });
    }
  }

  /** Runs only inside a write, while a trace would be news. A fault in looking counts as one. */
  static void report(Consumer<Steps> look) {
    Steps steps = watchedSteps();
    if (steps != null) {
      try {
        look.accept(steps);
      } catch (RuntimeException | LinkageError fault) {
        Witness.trace(steps);
        Log.fault("A write that changed nothing may be held", fault);
      }
    }
  }

  static @Nullable Steps watchedSteps() {
    Steps steps = Witness.steps();
    return steps == null || Witness.knowsOfTrace(steps) || AccountedCall.surroundsThread()
        ? null
        : steps;
  }

  static void chargeTo(Owner owner, Steps steps) {
    String client = owner.client();
    if (client != null) {
      steps.clientActed(client);
    } else if (owner.kind() != Owner.Kind.HOUSEKEEPING) {
      Witness.trace(steps);
    }
  }

  /**
   * A client that saves an answer does so for the application. Only OkHttp has files of its own.
   */
  private static void changesFile(Steps steps) {
    Owner owner = Owners.ofAction();
    chargeTo(
        owner.client() == null || "okhttp".equals(owner.client()) ? owner : Owner.APPLICATION,
        steps);
  }

  private static boolean isCode(String path) {
    return path.endsWith(".class") || path.endsWith(".jar");
  }
}

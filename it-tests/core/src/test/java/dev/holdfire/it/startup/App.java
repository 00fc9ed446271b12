package dev.holdfire.it.startup;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** An application that has only the annotations, and prints how often its two dead tools ran. */
final class App {
  /** What it prints under an agent with default settings. */
  static final String GUARDED = "writes=1 reads=3";

  private int writes;
  private int reads;

  /** Runs a main class with no library of the tests beside it. */
  static Jvm.Result run(Jvm jvm, Class<?> main, String... arguments) throws Exception {
    Path classes = Path.of(App.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return jvm.options("-cp", classes + File.pathSeparator + Jvm.ANNOTATIONS, main.getName())
        .launch(arguments);
  }

  static Jvm.Result run(Jvm jvm) throws Exception {
    return run(jvm, App.class);
  }

  public static void main(String[] arguments) {
    App app = new App();
    for (int attempt = 0; attempt < 10; attempt++) {
      for (Runnable tool : List.<Runnable>of(app::write, app::read)) {
        try {
          tool.run();
        } catch (RuntimeException expected) {
          // The counts tell what happened.
        }
      }
    }
    System.out.print("writes=" + app.writes + " reads=" + app.reads);
  }

  @Mutating
  void write() {
    writes++;
    throw new IllegalStateException();
  }

  @ReadOnly
  void read() {
    reads++;
    throw new IllegalStateException();
  }
}

package example.couriers;

public class Parcel {
  public static final Object FRAGILE = new Object();

  public String label() {
    return "label";
  }

  public interface Watcher {
    void seen();

    default void lost(Parcel parcel) {}
  }
}

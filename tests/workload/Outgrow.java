import java.util.Arrays;

/** Doubles one array until the heap refuses it, though the heap is then half empty. */
public final class Outgrow {
  private static byte[] array = new byte[1 << 20];

  public static void main(String[] args) {
    while (true) {
      array = Arrays.copyOf(array, 2 * array.length);
    }
  }
}

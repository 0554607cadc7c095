package basalt.api.filter;

/** Keeps the families whose name passes the comparison. */
public record FamilyFilter(Comparison comparison) implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison.start();
    return cell ->
        check.holds(cell.family.array(), 0, cell.family.length())
            ? Verdict.INCLUDE
            : Verdict.NEXT_ROW;
  }
}

package basalt.api.filter;

import basalt.api.CellView;
import java.util.Arrays;
import java.util.List;

/** What both kinds of {@link FilterList} do alike. */
abstract class ListRun implements FilterRun {
  final FilterRun[] members;
  final boolean reversed;
  private final boolean judgesWholeRow;

  ListRun(FilterRun[] members, boolean reversed) {
    this.members = members;
    this.reversed = reversed;
    judgesWholeRow = Arrays.stream(members).anyMatch(FilterRun::judgesWholeRow);
  }

  /** Returns how far a verdict moves on: 0 for a cell, 1 for a column, 2 for a row. */
  static int stride(Verdict verdict) {
    return switch (verdict) {
      case INCLUDE, SKIP, SEEK -> 0;
      case INCLUDE_AND_NEXT_COLUMN, NEXT_COLUMN -> 1;
      case INCLUDE_AND_NEXT_ROW, NEXT_ROW -> 2;
    };
  }

  static Verdict verdict(boolean includes, int stride) {
    return switch (stride) {
      case 0 -> includes ? Verdict.INCLUDE : Verdict.SKIP;
      case 1 -> includes ? Verdict.INCLUDE_AND_NEXT_COLUMN : Verdict.NEXT_COLUMN;
      default -> includes ? Verdict.INCLUDE_AND_NEXT_ROW : Verdict.NEXT_ROW;
    };
  }

  @Override
  public void startRow() {
    for (FilterRun member : members) {
      member.startRow();
    }
  }

  @Override
  public boolean judgesWholeRow() {
    return judgesWholeRow;
  }

  @Override
  public void editRow(List<CellView> cells) {
    for (FilterRun member : members) {
      member.editRow(cells);
    }
  }
}

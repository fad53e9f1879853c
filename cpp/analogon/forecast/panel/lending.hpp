// A series that has not seen a season twice borrows it from series that have.
//
// A lender's shape is its distance from a centred average at each phase, over its last cycles up
// to the borrower's date. Lenders are averaged by their posterior probability of being like the
// borrower. The likelihood is that of the borrower's rows under the shape. The prior favours those
// that share a trait with it, as far as that trait tells the lenders' shapes apart. Odd and even
// cycles give two such averages, and the loan is shrunk by how far they disagree.
#pragma once

#include "analogon/forecast/panel/panel.hpp"

namespace analogon::panel {

std::vector<Loan> lend(const Panel& panel, Job& job);  // one for each series, empty for most

}  // namespace analogon::panel

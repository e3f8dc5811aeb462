#import common/tile

struct ScanSpan {
    length: u32,
}

var<uniform> span: ScanSpan;
